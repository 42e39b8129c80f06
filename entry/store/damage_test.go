package store

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var damageRounds = flag.Int("rounds", 300, "how many damaged stores to read")

// filled returns the files and records of a store that has seen some commits.
func filled(t *testing.T, count int) (files, records map[string][]byte) {
	files = map[string][]byte{}
	inBubble(t, func(t *testing.T, dir string) {
		s := open(t, dir)
		for i := range count {
			s.Put(fmt.Sprint("key", i), bytes.Repeat([]byte{'x'}, 100+i*7%500))
		}
		for i := range 5 {
			put(t, s, "setpoint", fmt.Sprint(i))
		}
		records = s.Records("")
		must(t, s.Close())
		for _, name := range []string{boltName, copyName} {
			data, err := os.ReadFile(filepath.Join(dir, name))
			must(t, err)
			files[name] = data
		}
	})
	return files, records
}

func spoil(random *rand.Rand, data []byte) []byte {
	data = bytes.Clone(data)
	at := random.IntN(len(data))
	if random.IntN(2) == 0 { // where the structure is
		at = min(at/pageSize*pageSize+random.IntN(160), len(data)-1)
	}
	span := data[at:min(len(data), at+1+random.IntN(2*pageSize))]
	switch random.IntN(5) {
	case 0:
		return data[:at]
	case 1:
		data[at] ^= 1 << random.IntN(8)
	case 2:
		clear(span)
	case 3:
		for i := range span {
			span[i] = byte(random.Uint32())
		}
	default:
		copy(span, data[random.IntN(len(data))/pageSize*pageSize:])
	}
	return data
}

func writeFiles(t *testing.T, dir string, files map[string][]byte) {
	for name, data := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
}

func TestDamageToEitherFileLosesNothing(t *testing.T) {
	for _, count := range []int{1, 60} {
		files, records := filled(t, count)
		dir, random := t.TempDir(), rand.New(rand.NewPCG(1, uint64(count)))
		for round := range *damageRounds {
			spoilt := maps.Clone(files)
			victim := []string{boltName, boltName, boltName, copyName}[round%4]
			spoilt[victim] = spoil(random, files[victim])
			writeFiles(t, dir, spoilt)
			if got, _, err := Read(dir); err != nil || !maps.EqualFunc(got, records, bytes.Equal) {
				t.Fatalf("round %d, %s: %d of %d records, %v", round, victim, len(got), len(records), err)
			}
		}
	}
}

func TestADamagedStoreIsSetAside(t *testing.T) {
	files, _ := filled(t, 60)
	circle := bytes.Clone(files[boltName])
	for page := circle[2*pageSize:]; len(page) > 0; page = page[pageSize:] {
		if binary.NativeEndian.Uint16(page[8:]) == 1 {
			copy(page[24:32], page[:8]) // a branch's first child is now the branch
		}
	}
	for name, test := range map[string]struct {
		main, spare    []byte
		setpoint, says string
	}{
		"empty":        {nil, files[copyName], "4", "last good copy"},
		"circle":       {circle, files[copyName], "4", "last good copy"},
		"torn copy":    {nil, files[copyName][:len(files[copyName])-1], "3", "check them"},
		"both":         {circle[:5000], []byte("rubbish"), "", "check them"},
		"some records": {bytes.ReplaceAll(files[boltName], []byte("key7"), []byte("KEY7")), nil, "4", "check them"},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T, dir string) {
				writeFiles(t, dir, map[string][]byte{boltName: test.main, copyName: test.spare})
				s := open(t, dir)
				want(t, s, "setpoint", test.setpoint)
				if !strings.Contains(s.Recovered(), test.says) {
					t.Errorf("Recovered says %q", s.Recovered())
				}
				put(t, s, "setpoint", "7")
				must(t, s.Close())
				aside, _ := filepath.Glob(filepath.Join(dir, boltName+".damaged-*"))
				if len(aside) != 1 {
					t.Fatalf("set aside: %v", aside)
				}
				if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, test.main) {
					t.Error("the damaged file was changed")
				}
				if s = open(t, dir); s.Recovered() != "" {
					t.Errorf("the next start says %q", s.Recovered())
				}
				want(t, s, "setpoint", "7")
			})
		})
	}
}
