// Package outputtest lets a test meet a full disk.
package outputtest

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

const childVariable = "VITRINE_TEST_ALONE"

// Alone runs the test again in a process of its own, and reports whether this is that one. Limits hold for a whole process.
func Alone(t *testing.T) bool {
	if os.Getenv(childVariable) != "" {
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childVariable+"=1")
	if printed, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, printed)
	}
	return false
}

// WithFullDisk runs use while no file can grow past a few bytes.
func WithFullDisk(t *testing.T, use func()) {
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 16, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	defer syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual) //nolint:errcheck // it was allowed before
	use()
}

// Earlier is what a file holds that a failed write must leave alone.
const Earlier = "earlier work"

// Untouched fails the test unless the folder holds only the file of that name, and that still holds Earlier.
func Untouched(t *testing.T, folder, name string) {
	t.Helper()
	entries, _ := os.ReadDir(folder)
	if content, err := os.ReadFile(folder + "/" + name); string(content) != Earlier || len(entries) != 1 {
		t.Errorf("%s holds %.40q, %v, and its folder %v", name, content, err, entries)
	}
}
