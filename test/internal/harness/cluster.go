package harness

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Cluster is a real kube-apiserver and its etcd, on loopback. It has no nodes and no controllers.
type Cluster struct {
	// URL is the API server's, and CAFile holds the certificate that it serves.
	URL, CAFile string
	// Token and Kubeconfig are an administrator's.
	Token, Kubeconfig string
	// HTTPClient trusts the server, and sends no token.
	HTTPClient *http.Client

	t      testing.TB
	etcd   *Process
	server *Process
	args   []string
	key    string
}

// StartCluster starts a cluster with RBAC, and waits until it is ready. The arguments go to kube-apiserver.
func StartCluster(t testing.TB, args ...string) *Cluster {
	t.Helper()
	etcd, peer, address, certificates := "http://"+FreeAddress(t), "http://"+FreeAddress(t), FreeAddress(t), t.TempDir()
	store := Start(t, nil, Need(t, "etcd"), "--data-dir", filepath.Join(t.TempDir(), "etcd"), "--unsafe-no-fsync",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	AwaitListener(t, strings.TrimPrefix(etcd, "http://"))

	c := &Cluster{t: t, etcd: store, URL: "https://" + address, CAFile: filepath.Join(certificates, "apiserver.crt"), Token: rand.Text()}
	_, port, _ := net.SplitHostPort(address)
	c.key = WriteFile(t, "service-accounts.key", signingKey(t))
	c.args = append([]string{
		"--etcd-servers", etcd, "--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", port,
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.0.0.0/24", "--cert-dir", certificates,
		"--authorization-mode", "RBAC", "--token-auth-file", WriteFile(t, "tokens.csv", c.Token+",admin,admin,system:masters\n"),
		"--service-account-key-file", c.key, "--service-account-signing-key-file", c.key, "--service-account-issuer", c.URL,
	}, args...)
	c.Resume()
	c.Kubeconfig = c.KubeconfigFor(c.Token, "default")
	return c
}

// StartTokenController runs the one part of kube-controller-manager that fills accounts' Secrets.
func (c *Cluster) StartTokenController() {
	Start(c.t, nil, Need(c.t, "kube-controller-manager"), "--kubeconfig", c.Kubeconfig, "--controllers", "serviceaccount-token-controller",
		"--service-account-private-key-file", c.key, "--leader-elect=false", "--secure-port", "0")
}

// PIDs returns the process ids of etcd and the API server.
func (c *Cluster) PIDs() []int { return []int{c.etcd.PID(), c.server.PID()} }

// Interrupt kills the API server. Its data stays in etcd.
func (c *Cluster) Interrupt() { c.server.Kill() }

// Resume starts the API server, at the same address each time, and waits until it is ready.
func (c *Cluster) Resume() {
	c.t.Helper()
	c.server = Start(c.t, nil, Need(c.t, "kube-apiserver"), c.args...)
	Eventually(c.t, "kube-apiserver to be ready", func() bool {
		if c.server.Ended() {
			c.t.Fatalf("kube-apiserver ended with status %d", c.server.Wait())
		}
		return c.trust() && c.answers("/readyz") && c.answers("/api/v1/namespaces/default")
	})
}

// trust makes the HTTP client, once the server has written its certificate.
func (c *Cluster) trust() bool {
	if c.HTTPClient == nil {
		roots := x509.NewCertPool()
		if certificate, err := os.ReadFile(c.CAFile); err != nil || !roots.AppendCertsFromPEM(certificate) {
			return false
		}
		c.HTTPClient = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
	}
	return true
}

func (c *Cluster) answers(path string) bool {
	request, err := http.NewRequestWithContext(c.t.Context(), http.MethodGet, c.URL+path, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := c.HTTPClient.Do(request)
	if err != nil {
		return false
	}
	_, _ = io.Copy(io.Discard, response.Body)
	return response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// KubeconfigFor writes a kubeconfig for a token, such as one from `kubectl create token`, and returns its path.
func (c *Cluster) KubeconfigFor(token, namespace string) string {
	return WriteFile(c.t, "kubeconfig", fmt.Sprintf(`{"apiVersion": "v1", "kind": "Config", "current-context": "test",
"clusters": [{"name": "test", "cluster": {"server": %q, "certificate-authority": %q}}],
"users": [{"name": "test", "user": {"token": %q}}],
"contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": %q}}]}`, c.URL, c.CAFile, strings.TrimSpace(token), namespace))
}

// Kubectl runs kubectl as the administrator, fails the test if that fails, and returns what it printed.
func (c *Cluster) Kubectl(args ...string) string {
	c.t.Helper()
	outcome := Run(c.t, []string{"KUBECONFIG=" + c.Kubeconfig, "KUBECACHEDIR=" + c.t.TempDir()}, Need(c.t, "kubectl"), args...)
	if outcome.Status != 0 {
		c.t.Fatalf("kubectl %v: %s", args, outcome.Stderr)
	}
	return outcome.Stdout
}

// InstallCRDs applies the fridge's own definitions and those in more files, and waits until their kinds are served.
func (c *Cluster) InstallCRDs(files ...string) {
	c.t.Helper()
	c.Kubectl("apply", "--validate=false", "-f", strings.Join(append(files, filepath.Join(Root(), "api", "crds")), ","))
	c.Kubectl("wait", "--for=condition=Established", "crd", "--all")
}

func signingKey(t testing.TB) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}))
}
