package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// slot is the files that one window keeps its session in. The system frees its lock when the process ends, in any way.
type slot struct {
	last, earlier string
	lock          *os.File
}

func slotIn(home string, number int) (s slot, lockPath string) {
	suffix := ""
	if number > 1 {
		suffix = fmt.Sprint("-", number)
	}
	name := func(stem, extension string) string { return filepath.Join(home, stem+suffix+extension) }
	return slot{last: name("session", workspaceExtension), earlier: name("earlier", workspaceExtension)}, name(".session", ".lock")
}

// claimSlot takes the slot that was used last, of those that no other window has.
func claimSlot(home string) (slot, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return slot{}, err
	}
	const mostWindows = 64
	numbers, written := make([]int, mostWindows), map[int]int64{}
	for i := range numbers {
		numbers[i] = i + 1
		s, _ := slotIn(home, i+1)
		if stat, err := os.Stat(s.last); err == nil {
			written[i+1] = stat.ModTime().UnixNano()
		}
	}
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Compare(written[b], written[a]) })
	for _, number := range numbers {
		s, lockPath := slotIn(home, number)
		lock, err := os.OpenFile(lockPath, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return slot{}, err
		}
		// On a file system that has no locks, it is better to keep a session than none.
		if !errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
			s.lock = lock
			return s, nil
		}
		_ = lock.Close() // nothing was written
	}
	return slot{}, fmt.Errorf("%d other windows are open", mostWindows)
}

// release lets another window have the slot. It does nothing for the zero value.
func (s slot) release() { _ = s.lock.Close() }
