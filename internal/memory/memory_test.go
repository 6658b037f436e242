package memory

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"syscall"
	"testing"
)

func TestABlockThatWasUsedBeforeIsZeros(t *testing.T) {
	for _, size := range []int64{0, 7, 9<<20 + 1, 20<<20 - 3, 9 << 20, 17 << 20} {
		block := Allocate(size)
		if zeros := bytes.Count(block, []byte{0}); int64(zeros) != size || len(block) != zeros {
			t.Fatalf("%d of %d bytes are zeros", zeros, size)
		}
		for i := range block {
			block[i] = 0xff
		}
		runtime.GC()
	}
}

func TestCheckKnowsUlimit(t *testing.T) {
	if err := Check(1 << 50); !errors.Is(err, ErrNoRoom) {
		t.Errorf("a petabyte gives %v", err)
	}
	var before syscall.Rlimit
	status, err := os.ReadFile("/proc/self/status")
	if err := errors.Join(err, syscall.Getrlimit(syscall.RLIMIT_DATA, &before)); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: uint64(bytesIn(status, "VmData:")) + 300<<20, Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	small, large := Check(50<<20), Check(500<<20)
	if err := errors.Join(small, syscall.Setrlimit(syscall.RLIMIT_DATA, &before)); err != nil || !errors.Is(large, ErrNoRoom) {
		t.Errorf("with 300 MB left, 50 give %v and 500 give %v", err, large)
	}
}
