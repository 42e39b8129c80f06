package crash_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fridge/fridge/test/internal/harness"
)

func refused(t *testing.T, f *harness.Fridge, status int, says string, args ...string) {
	t.Helper()
	if outcome := f.CLI(args...); outcome.Status != status || !strings.Contains(outcome.Stderr, says) {
		t.Errorf("fridge %v: %+v, want status %d and %q", args, outcome, status, says)
	}
}

func TestBackUpAndRestore(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "backup.zip")
	old := harness.StartFridge(t, "--sim", "--speed=1000", "--mqtt=off")
	cli(t, old, "set", "12")
	harness.Eventually(t, "some history", func() bool { return strings.Count(cli(t, old, "history"), "\n") > 30 })
	row := strings.Split(cli(t, old, "history"), "\n")[25]
	cli(t, old, "backup", file)
	refused(t, old, 1, "--force", "backup", file)
	refused(t, old, 2, "is not a time", "history", "--from", "soon")
	if page := cli(t, old, "report"); !strings.Contains(page, "too warm") {
		t.Errorf("the report of a fridge that starts warm:\n%s", page)
	}
	old.Stop()

	// A new card, whose config allows less.
	config := harness.WriteFile(t, "fridge.yaml", `
fridges:
  - name: kitchen
    limits: {min: 1C, max: 8C}
    initial: {setpoint: 3C, mode: cool}
    probes: {air: {}}
    relays: {compressor: {pin: GPIO5, activeLow: true}}
`)
	f := harness.StartFridge(t, "--sim", "--speed=1", "--mqtt=off", "--config", config)
	data, err := os.ReadFile(file)
	must(t, err)
	refused(t, f, 1, "nothing was restored", "restore", harness.WriteFile(t, "short.zip", string(data[:len(data)/2])))
	refused(t, f, 1, "leave out --data-dir", "restore", "--data-dir", f.DataDir, file)
	said := cli(t, f, "restore", file)
	if !strings.Contains(said, "outside the config's limits, and is now 8 °C") || settings(t, f)["setpoint"] != "8" {
		t.Fatalf("restore said %q, and the settings are %v", said, settings(t, f))
	}
	f.Restart()
	if got := cli(t, f, "history", "--from", "1h", "--to", "2100-01-01"); !strings.Contains(got, row) || settings(t, f)["setpoint"] != "8" {
		t.Fatalf("after a kill, the settings are %v, and the history should have %s:\n%s", settings(t, f), row, got)
	}

	// What it replaced can be restored in turn, here with the fridge stopped.
	f.Stop()
	kept, _ := filepath.Glob(filepath.Join(f.DataDir, "before-restore-*.zip"))
	if len(kept) != 1 || !strings.Contains(said, kept[0]) {
		t.Fatalf("kept are %v", kept)
	}
	refused(t, f, 1, "--data-dir", "backup", "--force", file)
	cli(t, f, "backup", "--data-dir", f.DataDir, "--force", file)
	cli(t, f, "restore", "--data-dir", f.DataDir, kept[0])
	if f.Restart(); settings(t, f)["setpoint"] != "3" {
		t.Fatalf("after undoing: %v", settings(t, f))
	}
	if cli(t, f, "restore", file); settings(t, f)["setpoint"] != "8" {
		t.Fatalf("from the stopped fridge's backup: %v", settings(t, f))
	}
}
