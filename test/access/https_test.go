package access_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fridge/fridge/test/internal/harness"
)

const (
	kitchen = "fridges: [{name: kitchen, probes: {air: {}}, relays: {compressor: {pin: 5, activeLow: true}}}]\n"
	colder  = `-p={"spec": {"setpoint": 2}}`
)

func TestKubectlOverHTTPS(t *testing.T) {
	t.Parallel()
	address := harness.FreeAddress(t)
	config := harness.WriteFile(t, "fridge.yaml", kitchen+"https: {listen: "+everywhere(address)+"}")
	f := harness.StartFridge(t, "--sim", "--config", config)
	awaitOutput(t, f.Process, "serving HTTPS")
	// The certificate does not name 127.0.0.2, just as it does not name an address that the router hands out later.
	flags := []string{"--config", config, "--data-dir", f.DataDir, "--server", "https://" + strings.Replace(address, "127.0.0.1", "127.0.0.2", 1)}
	admin, reader := kubectl(t, flags...), kubectl(t, append(flags, "--readonly")...)

	f.Restart()
	awaitOutput(t, f.Process, "serving HTTPS")
	contains(t, reader("patch", "thermostat/kitchen", "--type=merge", colder), "Forbidden", "read-only")
	contains(t, admin("patch", "thermostat/kitchen", "--type=merge", colder), "patched")
	awaitOutput(t, f.Process, "via=https verb=update object=thermostat/kitchen")
	awaitReply(t, f, "/api/v1/events", "SetpointChanged")
	contains(t, reader("describe", "thermostat/kitchen"), "Events:", "SetpointChanged", "setpoint 2 °C")

	fridge(t, "token", "--readonly", "--rotate", "--data-dir", f.DataDir)
	contains(t, reader("get", "doors"), "You must be logged in")
}

func TestKubectlWithTheUsersOwnCertificate(t *testing.T) {
	t.Parallel()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	save := func(kind string) func([]byte, error) string {
		return func(der []byte, err error) string {
			must(t, err)
			return harness.WriteFile(t, "file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
		}
	}
	authority := &x509.Certificate{Subject: pkix.Name{CommonName: "home"}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	leaf := &x509.Certificate{DNSNames: []string{"cellar.example.com"}, NotAfter: authority.NotAfter}
	caFile := save("CERTIFICATE")(x509.CreateCertificate(rand.Reader, authority, authority, key.Public(), key))
	config := harness.WriteFile(t, "fridge.yaml", kitchen+fmt.Sprintf("http: {auth: always}\nhttps: {listen: %s, certFile: %s, keyFile: %s}", harness.FreeAddress(t),
		save("CERTIFICATE")(x509.CreateCertificate(rand.Reader, leaf, authority, key.Public(), key)), save("PRIVATE KEY")(x509.MarshalPKCS8PrivateKey(key))))
	f := harness.StartFridge(t, "--sim", "--config", config)
	awaitOutput(t, f.Process, "serving HTTPS")
	contains(t, kubectl(t, "--config", config, "--data-dir", f.DataDir, "--ca-file", caFile)("get", "doors", "-o", "name"), "door.fridge.internal/kitchen")
	if code, _ := f.Do("GET", "/fridge/kitchen/state", ""); code != 401 {
		t.Errorf("with auth: always, loopback answers %d", code)
	}
}

func TestAKubeconfigThatCouldNotWorkIsRefused(t *testing.T) {
	t.Parallel()
	plain := harness.WriteFile(t, "fridge.yaml", kitchen)
	for flag, says := range map[string]string{"--readonly": "https: {listen:", "--server=http://fridge.example:8080": "no token over plain HTTP", "--server=pi": "is not a URL"} {
		outcome := harness.Run(t, nil, harness.Binary(t), "kubeconfig", "--config", plain, flag)
		if contains(t, outcome.Stderr, says); outcome.Status != 2 || outcome.Stdout != "" {
			t.Errorf("%s: %+v", flag, outcome)
		}
	}
}
