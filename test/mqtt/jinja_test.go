package mqtt

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/fridge/fridge/test/internal/harness"
)

type job struct {
	Template string `json:"template"`
	Value    string `json:"value"`
}

// startJinja returns a function that renders templates with the real engine.
func startJinja(t testing.TB) func(...job) []string {
	python := exec.Command(harness.Need(t, "/usr/bin/python3"), "testdata/render.py")
	python.Stderr = os.Stderr
	in, err := python.StdinPipe()
	must(t, err)
	out, err := python.StdoutPipe()
	must(t, err)
	must(t, python.Start())
	t.Cleanup(func() {
		_ = in.Close()
		_ = python.Wait() // a failure has already failed a rendering
	})
	answers := json.NewDecoder(out)
	return func(jobs ...job) (texts []string) {
		t.Helper()
		must(t, json.NewEncoder(in).Encode(jobs))
		if err := answers.Decode(&texts); err != nil {
			t.Fatalf("Jinja is missing (`make e2e` gets it), or failed on %q: %v", jobs, err)
		}
		return texts
	}
}
