package crash_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fridge/fridge/test/internal/harness"
)

const page = 4096

// spoil damages a file as SD cards do. It returns nil for one that is gone.
func spoil(random *rand.Rand, data []byte) []byte {
	data = bytes.Clone(data)
	for range 1 + random.IntN(4) {
		at := random.IntN(len(data))
		if random.IntN(2) == 0 { // where the structure is
			at = min(at/page*page+random.IntN(100), len(data)-1)
		}
		span := data[at:min(len(data), at+1+random.IntN(2*page))]
		switch random.IntN(12) {
		case 0:
			return nil
		case 1, 2:
			return data[:at]
		case 3, 4, 5:
			data[at] ^= 1 << random.IntN(8)
		case 6, 7:
			clear(span)
		case 8, 9:
			copy(span, data[random.IntN(len(data))/page*page:])
		default:
			for i := range span {
				span[i] = byte(random.Uint32())
			}
		}
	}
	return data
}

func TestDamagedStoresStartAndCool(t *testing.T) {
	t.Parallel()
	const main, spare, history = "settings.db", "settings.copy", "history/kitchen.ring"
	f := harness.StartFridge(t, "--sim", "--speed=1000", "--mqtt=off")
	for i := range 20 {
		f.Do(http.MethodPost, "/fridge/kitchen/set/setpoint", fmt.Sprint(i))
	}
	cli(t, f, "set", "2.5")
	harness.Eventually(t, "some history", func() bool { return strings.Count(cli(t, f, "history"), "\n") > 30 })
	f.Stop()
	whole := map[string][]byte{}
	for _, name := range []string{main, spare, history} {
		data, err := os.ReadFile(filepath.Join(f.DataDir, name))
		must(t, err)
		whole[name] = data
	}

	random, noticed := rand.New(rand.NewPCG(*seed, 2)), 0
	for round := range *damages {
		victims := [][]string{{main}, {main, history}, {main, spare, history}, {spare, history}}[round%4]
		f.Kill()
		f.DataDir = t.TempDir()
		must(t, os.Mkdir(filepath.Join(f.DataDir, "history"), 0o700))
		written := map[string][]byte{main: whole[main], spare: whole[spare], history: whole[history]}
		for _, name := range victims {
			written[name] = spoil(random, whole[name])
		}
		for name, data := range written {
			if data != nil {
				must(t, os.WriteFile(filepath.Join(f.DataDir, name), data, 0o600))
			}
		}

		f.Restart()
		harness.Eventually(t, fmt.Sprint("round ", round, " to cool"), func() bool {
			s := state(t, f)
			return cooling(s) && s.Temperature != nil && *s.Temperature < 21
		})
		cli(t, f, "history")
		if setpoint := settings(t, f)["setpoint"]; setpoint != "2.5" && len(victims) < 3 {
			t.Fatalf("round %d: with %v damaged, the setpoint is %s", round, victims, setpoint)
		}
		if strings.Contains(fmt.Sprint(state(t, f).Problems), "set aside") {
			noticed++
			aside, _ := filepath.Glob(filepath.Join(f.DataDir, main+".damaged-*"))
			if len(aside) != 1 {
				t.Fatalf("round %d: set aside are %v", round, aside)
			}
			if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, written[main]) {
				t.Fatalf("round %d: the damaged file was changed", round)
			}
		}
	}
	if t.Logf("%d stores, %d set aside", *damages, noticed); noticed == 0 {
		t.Error("no damage was noticed")
	}
}
