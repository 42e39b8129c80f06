package mqtt

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"log/slog"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/listeners"
	"github.com/mochi-mqtt/server/v2/packets"

	"github.com/fridge/fridge/test/internal/harness"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opensTheDoor(t *testing.T, p *peer) {
	t.Helper()
	p.await(availabilityTopic, "online")
	if result := p.command("fridge/kitchen/set/door", "open"); result != `{"ok":true}` {
		t.Errorf("got %s", result)
	}
}

func TestAPasswordThatIsWrongAndThenMended(t *testing.T) {
	t.Parallel()
	users := harness.WriteFile(t, "users", "")
	if out := harness.Run(t, nil, harness.Need(t, "mosquitto_passwd"), "-b", users, "cold", "open sesame"); out.Status != 0 {
		t.Fatal(out)
	}
	broker := harness.StartMosquitto(t, "allow_anonymous false", "password_file "+users)
	password := harness.WriteFile(t, "password", "wrong sesame\n")
	config := kitchenConfig(t, "mqtt: {username: cold, passwordFile: "+password+"}")
	fridge := harness.StartFridge(t, "--sim", "-v", "--config", config, "--mqtt", broker.URL)
	awaitLog(t, fridge, "Check mqtt.username and mqtt.passwordFile")
	must(t, os.WriteFile(password, []byte("open sesame\r\n"), 0o600))
	opensTheDoor(t, join(t, broker.Address, "cold", "open sesame"))
	if strings.Contains(fridge.Output(), "sesame") {
		t.Error("the password is in the log")
	}
}

// certificate returns the files of a self-signed certificate for 127.0.0.1.
func certificate(t *testing.T) (certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "broker"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return harness.WriteFile(t, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}))),
		harness.WriteFile(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
}

func TestTLS(t *testing.T) {
	t.Parallel()
	cert, key := certificate(t)
	secure := harness.FreeAddress(t)
	broker := harness.StartMosquitto(t, harness.MosquittoListener(secure), "certfile "+cert, "keyfile "+key)
	p := join(t, broker.Address)

	for url, advice := range map[string]string{"mqtts://" + secure: "as mqtt.caFile", "tcp://" + secure: "the scheme in mqtt.url"} {
		fridge := harness.StartFridge(t, "--sim", "--mqtt", url)
		awaitLog(t, fridge, advice)
		fridge.Kill()
	}
	if p.settled(); p.all(stateTopic) != nil {
		t.Error("a fridge talked to a broker that it had no reason to trust")
	}
	harness.StartFridge(t, "--sim", "--config", kitchenConfig(t, "mqtt: {caFile: "+cert+"}"), "--mqtt", "mqtts://"+secure)
	opensTheDoor(t, p)
}

// welcome lets everybody in.
type welcome struct{ mochi.HookBase }

func (*welcome) Provides(event byte) bool {
	return event == mochi.OnConnectAuthenticate || event == mochi.OnACLCheck
}
func (*welcome) OnConnectAuthenticate(*mochi.Client, packets.Packet) bool { return true }
func (*welcome) OnACLCheck(*mochi.Client, string, bool) bool              { return true }

// The broker is mochi, since not every Mosquitto is built with WebSockets.
func TestWebSockets(t *testing.T) {
	t.Parallel()
	plain, web, broker := harness.FreeAddress(t), harness.FreeAddress(t), mochi.New(&mochi.Options{Logger: slog.New(slog.DiscardHandler)})
	must(t, errors.Join(
		broker.AddHook(new(welcome), nil),
		broker.AddListener(listeners.NewTCP(listeners.Config{ID: "plain", Address: plain})),
		broker.AddListener(listeners.NewWebsocket(listeners.Config{ID: "web", Address: web})),
		broker.Serve()))
	t.Cleanup(func() { must(t, broker.Close()) })
	harness.StartFridge(t, "--sim", "--mqtt", "ws://"+web+"/mqtt")
	opensTheDoor(t, join(t, plain))
}

func TestOffLoopbackTheEmbeddedBrokerNeedsItsPassword(t *testing.T) {
	t.Parallel()
	address := harness.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	fridge := harness.StartFridge(t, "--sim", "--mqtt-listen", "0.0.0.0:"+port)
	harness.AwaitListener(t, address)
	password := strings.TrimSpace(fridge.CLI("token", "--broker", "--data-dir", fridge.DataDir).Stdout)
	for _, login := range [][]string{nil, {"-u", "fridge"}, {"-u", "fridge", "-P", "guess"}, {"-u", "other", "-P", password}} {
		if out := mosquittoPub(t, address, append(login, "-t", "fridge/kitchen/set/setpoint", "-m", "9")...); out.Status == 0 {
			t.Errorf("%q was let in", login)
		}
	}
	awaitLog(t, fridge, "fridge token --broker")
	opensTheDoor(t, join(t, address, "fridge", password))
	if strings.Contains(fridge.Output(), password) || strings.Contains(fridge.Output(), "guess") {
		t.Error("a password is in the log")
	}
}
