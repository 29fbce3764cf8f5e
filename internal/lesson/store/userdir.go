package store

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// UserDir returns the folder for this user's state: kernellab inside XDG_STATE_HOME,
// or inside the platform's usual place.
func UserDir() (string, error) {
	base, err := stateHome()
	if err != nil {
		return "", fmt.Errorf("no folder for progress (set XDG_STATE_HOME): %w", err)
	}
	return filepath.Join(base, "kernellab"), nil
}

func stateHome() (string, error) {
	// The XDG specification says to ignore a relative path.
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}
