//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fridge/fridge/test/internal/harness"
)

const objects = "/apis/fridge.internal/v1/namespaces/default/"

// server is the fridge's API or a cluster's, behind the same client.
type server struct {
	b      *testing.B
	url    string
	client *http.Client
}

func plainly(b *testing.B, fridge *harness.Fridge) server {
	return server{b, fridge.URL, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
}

func byKubeconfig(b *testing.B, path string) server {
	config, err := clientcmd.BuildConfigFromFlags("", path)
	check(b, err)
	client, err := rest.HTTPClientFor(config)
	check(b, err)
	return server{b, config.Host, client}
}

func (s server) open(method, path, body string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(s.b.Context(), method, s.url+objects+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= 300 {
		reply, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, reply)
	}
	return response.Body, nil
}

func (s server) send(method, path, body string) error {
	reply, err := s.open(method, path, body)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Close() }()
	_, err = io.Copy(io.Discard, reply)
	return err
}

func (s server) moveDoor(open bool) {
	check(s.b, s.send(http.MethodPatch, "doors/kitchen", fmt.Sprintf(`{"spec":{"open":%v}}`, open)))
}

// watch calls seen with each event, until the benchmark ends.
func (s server) watch(path string, seen func(event []byte)) {
	stream, err := s.open(http.MethodGet, path, "")
	check(s.b, err)
	go func() {
		defer func() { _ = stream.Close() }()
		for lines := bufio.NewScanner(stream); lines.Scan(); {
			seen(lines.Bytes())
		}
	}()
}

func newDoor(name string) string {
	return `{"apiVersion": "fridge.internal/v1", "kind": "Door", "metadata": {"name": "` + name + `"}, "spec": {"open": false}}`
}
