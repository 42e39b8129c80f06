package harness

import (
	"fmt"
	"net"
	"os/user"
	"strings"
	"testing"
)

// Mosquitto is a real broker on loopback. It keeps nothing across a restart.
type Mosquitto struct {
	*Process
	// Address is host:port, and URL is that with tcp://.
	Address, URL string

	t      testing.TB
	config string
}

// NewMosquitto prepares a broker without starting it. The lines are added to its
// config, after those of a plain listener that lets everybody in.
func NewMosquitto(t testing.TB, lines ...string) *Mosquitto {
	t.Helper()
	m := &Mosquitto{t: t, Address: FreeAddress(t)}
	m.URL = "tcp://" + m.Address
	// Started by root, it would become a user who cannot read the test's files.
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	m.config = WriteFile(t, "mosquitto.conf", fmt.Sprintf("user %s\n%s\nallow_anonymous true\n%s\n",
		me.Username, MosquittoListener(m.Address), strings.Join(lines, "\n")))
	return m
}

// MosquittoListener returns the line of a config that adds a listener.
func MosquittoListener(address string) string {
	host, port, _ := net.SplitHostPort(address)
	return "listener " + port + " " + host
}

// StartMosquitto is NewMosquitto, and then Restart.
func StartMosquitto(t testing.TB, lines ...string) *Mosquitto {
	t.Helper()
	m := NewMosquitto(t, lines...)
	m.Restart()
	return m
}

// Restart kills the broker if it runs, and starts it on the same port.
func (m *Mosquitto) Restart() {
	m.t.Helper()
	if m.Process != nil {
		m.Kill()
	}
	m.Process = Start(m.t, nil, Need(m.t, "mosquitto"), "-c", m.config)
	Eventually(m.t, "Mosquitto to run", func() bool {
		if m.Ended() {
			m.t.Fatalf("Mosquitto ended with status %d", m.Wait())
		}
		return strings.Contains(m.Output(), " running")
	})
}
