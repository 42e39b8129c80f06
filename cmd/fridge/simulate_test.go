package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestSimulate(t *testing.T) {
	const scenario = "days: 0.01\nsetpoints: [[0, 4]]\n"
	t.Chdir(t.TempDir())
	if err := os.WriteFile("s.yaml", []byte(scenario), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args, in    string
		status      int
		out, errOut string
	}{
		{args: "s.yaml --csv t.csv --plot t.svg", out: "compressor "},
		{args: "- --csv -", in: scenario, out: "seconds,setpoint,air,contents,compressor,heater\n0,4.00,", errOut: "energy "},
		{args: "s.yaml -v", errOut: "day 0 00:05  cooling to 3 °C"},
		{args: "-", in: scenario + "dayz: 1", status: 2, errOut: `line 3: unknown key "dayz"`},
		{args: "absent.yaml", status: 2, errOut: "cannot read the scenario"},
		{args: "s.yaml --csv ./s.yaml", status: 2, errOut: "would overwrite the scenario"},
		{args: "s.yaml --plot t.png", status: 2, errOut: "end the name in .svg"},
		{args: "s.yaml --plot u.svg --csv u.svg", status: 2, errOut: "the same file"},
		{args: "s.yaml --csv absent/t.csv", status: 1, errOut: "cannot write the result"},
	} {
		var out, errOut bytes.Buffer
		root := newRoot()
		root.SetIn(strings.NewReader(c.in))
		root.SetOut(&out)
		root.SetErr(&errOut)
		status := execute(t.Context(), root, strings.Fields("simulate "+c.args))
		if status != c.status || !strings.Contains(out.String(), c.out) || !strings.Contains(errOut.String(), c.errOut) {
			t.Errorf("%s: status %d\n%s\n%s", c.args, status, &out, &errOut)
		}
	}
	for name, start := range map[string]string{"s.yaml": scenario, "t.csv": "seconds,", "t.svg": "<svg "} {
		if data, err := os.ReadFile(name); err != nil || !bytes.HasPrefix(data, []byte(start)) {
			t.Errorf("%s: %.40q, %v", name, data, err)
		}
	}
}
