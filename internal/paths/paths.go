// Package paths says where the config, the data and the secrets are kept.
package paths

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Where the service keeps its files.
const (
	ServiceConfig = "/etc/fridge/fridge.yaml"
	ServiceData   = "/var/lib/fridge"
)

// UserData returns the data folder of a run that was given none. A simulation has one of its own.
func UserData(simulated bool) (string, error) {
	state, err := stateHome()
	if err != nil {
		return "", fmt.Errorf("cannot find a folder for the data (%w); give one with --data-dir", err)
	}
	if simulated {
		return filepath.Join(state, "fridge-sim"), nil
	}
	return filepath.Join(state, "fridge"), nil
}

func stateHome() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return state, nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// DataDirs lists the folders in which a fridge on this machine may keep its data: the service's, then the user's, then the simulator's.
func DataDirs() []string {
	dirs := []string{ServiceData}
	for _, simulated := range []bool{false, true} {
		if dir, err := UserData(simulated); err == nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
