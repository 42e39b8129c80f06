//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// figure is a number with its unit.
type figure struct {
	value float64
	unit  string
}

func (f figure) String() string { return strings.TrimSpace(rounded(f.value) + " " + f.unit) }

// rounded keeps three digits, which is already more than two runs agree on.
func rounded(value float64) string {
	value, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func micros(d time.Duration) figure  { return figure{d.Seconds() * 1e6, "µs"} }
func millis(d time.Duration) figure  { return figure{d.Seconds() * 1e3, "ms"} }
func megabytes(value float64) figure { return figure{value, "MB"} }

// target bounds a ratio, or a figure that has no peer. The zero value asks for nothing.
type target struct{ least, most float64 }

func atMost(value float64) target  { return target{most: value} }
func atLeast(value float64) target { return target{least: value} }

func (t target) judge(value float64, unit string) string {
	verdict := map[bool]string{true: "met", false: "MISSED"}
	switch {
	case t.most > 0:
		return fmt.Sprintf("≤ %v: %s", figure{t.most, unit}, verdict[value <= t.most])
	case t.least > 0:
		return fmt.Sprintf("≥ %v: %s", figure{t.least, unit}, verdict[value >= t.least])
	}
	return ""
}

var table = [][]string{{"Measure", "fridge", "Beside", "Its figure", "Ratio", "Target"}, {"---", "---", "---", "---", "---", "---"}}

// compare adds a row whose target is for the fridge's figure divided by the peer's.
func compare(measure string, ours figure, peer string, theirs figure, t target) {
	ratio := ours.value / theirs.value
	table = append(table, []string{measure, ours.String(), peer, theirs.String(), rounded(ratio), t.judge(ratio, "")})
}

// report adds a row with no peer.
func report(measure string, ours figure, t target) {
	table = append(table, []string{measure, ours.String(), "", "", "", t.judge(ours.value, ours.unit)})
}

func TestMain(m *testing.M) {
	before := load()
	m.Run()
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	for _, row := range table {
		fmt.Fprintf(out, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	fmt.Fprintf(out, "\nLoad average: %s before, %s after.\n", before, load())
	_ = out.Flush()
}

func load() string {
	text, _ := os.ReadFile("/proc/loadavg")
	lastMinute, _, _ := strings.Cut(string(text), " ")
	return lastMinute
}

func percentile[T cmp.Ordered](samples []T, percent int) T {
	return slices.Sorted(slices.Values(samples))[len(samples)*percent/100]
}

func median[T cmp.Ordered](samples []T) T { return percentile(samples, 50) }

func check(b *testing.B, err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}
