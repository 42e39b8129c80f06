// Package harness builds the fridge binary and runs it, and the real peers that it is tested against, on loopback.
package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// Root returns the top folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

var binary = sync.OnceValues(func() (string, error) {
	if given := os.Getenv("FRIDGE_BINARY"); given != "" {
		return given, nil
	}
	path := filepath.Join(Root(), "bin", "fridge")
	build := exec.Command("go", "build", "-o", path, "./cmd/fridge")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
})

// Binary returns the program under test: $FRIDGE_BINARY, or else one built from the checkout.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Need returns the path of a program, and fails the test if it is missing.
func Need(t testing.TB, program string) string {
	t.Helper()
	for _, candidate := range []string{filepath.Join(Root(), ".tools", "conda", "bin", program), program, "/usr/sbin/" + program} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not installed; `make e2e` gets it", program)
	return ""
}

// Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a command to its end, with more environment variables, for a minute at most.
func Run(t testing.TB, env []string, program string, args ...string) Outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), env...), &stdout, &stderr
	var exit *exec.ExitError
	if err := command.Run(); err != nil && !errors.As(err, &exit) {
		t.Fatalf("%s: %v", program, err)
	}
	return Outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}
