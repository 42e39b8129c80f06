// Package page_test drives the page in real Chromium. The steps are in page.test.js.
package page_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/fridge/fridge/test/internal/harness"
)

func TestInChromium(t *testing.T) {
	if tools := harness.Run(t, nil, filepath.Join(harness.Root(), "scripts", "page-tools.sh")); tools.Status != 0 {
		t.Fatal(tools.Stderr)
	}
	node := exec.CommandContext(t.Context(), harness.Need(t, "node"), "--test", "--test-reporter=spec", "page.test.js")
	node.Env = append(os.Environ(), "FRIDGE_BINARY="+harness.Binary(t), "CHROMIUM="+harness.Need(t, "chromium"))
	output, err := node.CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	}
}
