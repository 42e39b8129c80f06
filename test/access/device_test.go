// Package access_test checks tokens, HTTPS, admission, metrics and the examples against the built binary.
package access_test

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fridge/fridge/test/internal/harness"
)

const objects = "/apis/fridge.internal/v1/namespaces/default/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func awaitOutput(t *testing.T, p *harness.Process, want string) {
	t.Helper()
	harness.Eventually(t, "the line "+want, func() bool { return strings.Contains(p.Output(), want) })
}

func awaitReply(t *testing.T, f *harness.Fridge, path, want string) {
	t.Helper()
	harness.Eventually(t, want+" at "+path, func() bool {
		_, reply := f.Do("GET", path, "")
		return strings.Contains(reply, want)
	})
}

// fridge runs a command that must succeed, and returns its output.
func fridge(t *testing.T, args ...string) string {
	t.Helper()
	outcome := harness.Run(t, []string{"FRIDGE_SERVER="}, harness.Binary(t), args...)
	if outcome.Status != 0 {
		t.Fatalf("fridge %v: %+v", args, outcome)
	}
	return strings.TrimSpace(outcome.Stdout)
}

// kubectl returns the real kubectl, set up by `fridge kubeconfig` with these flags. It gives all output, and then the exit status if that is not 0.
func kubectl(t *testing.T, flags ...string) func(args ...string) string {
	t.Helper()
	env := []string{"KUBECONFIG=" + harness.WriteFile(t, "kubeconfig", fridge(t, append([]string{"kubeconfig"}, flags...)...)), "KUBECACHEDIR=" + t.TempDir()}
	return func(args ...string) string {
		t.Helper()
		outcome := harness.Run(t, env, harness.Need(t, "kubectl"), args...)
		if outcome.Status != 0 {
			return outcome.Stdout + outcome.Stderr + "(failed)"
		}
		return outcome.Stdout
	}
}

func inRepository(path string) string { return filepath.Join(harness.Root(), path) }

func readRepository(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(inRepository(path))
	must(t, err)
	return string(text)
}

func buildExample(t *testing.T, name string) string {
	t.Helper()
	path := inRepository("bin/" + name)
	build := exec.Command("go", "build", "-o", path, "./examples/"+name)
	build.Dir = harness.Root()
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	return path
}

// request returns a reply's status and body. It follows no redirect.
func request(t *testing.T, method, url, token, body string) (int, string) {
	t.Helper()
	sent, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	if token != "" {
		sent.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(sent)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(reply)
}

// everywhere turns a loopback address into the same port on every interface.
func everywhere(address string) string { return strings.Replace(address, "127.0.0.1", "0.0.0.0", 1) }
