package main

import (
	"os"
	"regexp"
	"testing"
)

func TestTheManualListsEveryCommand(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range newRoot().Commands() {
		if row := regexp.MustCompile("(?m)^\\| `fridge " + command.Name() + "[ `]"); !command.Hidden && !row.Match(manual) {
			t.Errorf("docs/cli.md has no row for `fridge %s`", command.Name())
		}
	}
}
