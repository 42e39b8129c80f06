package flash

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/fridge/fridge/internal/config"
)

// The names of the secrets in the data folder.
const (
	TokenFile          = "token"
	BrokerPasswordFile = "broker-password"
)

// Secrets holds the secrets of a data folder, by file name.
type Secrets map[string]string

// SecretsFor returns the secrets that a config needs. It keeps those that dir
// holds already, unless dir is empty, and makes the others.
func SecretsFor(c *config.Config, dir string) Secrets {
	names := []string{TokenFile}
	if c.MQTT.URL == config.Embedded && !isLoopback(c.MQTT.Listen) {
		names = append(names, BrokerPasswordFile)
	}
	secrets := Secrets{}
	for _, name := range names {
		var kept []byte
		if dir != "" {
			kept, _ = os.ReadFile(filepath.Join(dir, name)) // what cannot be read is made anew
		}
		if secrets[name] = strings.TrimSpace(string(kept)); secrets[name] == "" {
			secrets[name] = rand.Text()
		}
	}
	return secrets
}

// PrintAccess tells a person how to reach the fridge on a Pi with that host name.
func PrintAccess(w io.Writer, c *config.Config, hostname string, secrets Secrets) {
	line := func(label, text string) { _, _ = fmt.Fprintf(w, "  %-7s %s\n", label, text) }
	if isLoopback(c.HTTP.Listen) {
		line("Page", "http://"+c.HTTP.Listen+"/, on the Pi alone; http.listen: 0.0.0.0:8080 would open it to your network")
	} else {
		line("Page", "http://"+reach(c.HTTP.Listen, hostname)+"/")
	}
	if c.HTTPS.Listen != "" && !isLoopback(c.HTTPS.Listen) {
		line("", "https://"+reach(c.HTTPS.Listen, hostname)+"/")
	}
	if token, ok := secrets[TokenFile]; ok {
		line("Token", token)
	} else {
		line("Token", "as before; `sudo fridge token` on the Pi shows it, and --new-token replaces it")
	}
	if password, ok := secrets[BrokerPasswordFile]; ok {
		line("Broker", "tcp://"+reach(c.MQTT.Listen, hostname)+", user fridge, password "+password)
	}
}

func isLoopback(listen string) bool {
	host, _, _ := net.SplitHostPort(listen)
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}

// reach returns the address at which others find a listener.
func reach(listen, hostname string) string {
	host, port, _ := net.SplitHostPort(listen)
	if address, _ := netip.ParseAddr(host); host == "" || address.IsUnspecified() {
		if host = hostname; !strings.Contains(host, ".") {
			host += ".local"
		}
	}
	return net.JoinHostPort(host, port)
}
