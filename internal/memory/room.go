package memory

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// ErrNoRoom is wrapped by the error of Check.
var ErrNoRoom = errors.New("there is not enough memory")

// Check fails if this process cannot take so many more bytes. Go cannot recover from an allocation that is refused,
// nor any program from the kernel's killer, so sizes that come from a file are checked first.
func Check(bytes float64) error {
	const slight = 16 << 20
	if bytes < slight || bytes <= Room() {
		return nil
	}
	debug.FreeOSMemory()
	if left := Room(); bytes > left {
		return fmt.Errorf("%w: it needs %s more, and %s is free", ErrNoRoom, humanize.IBytes(uint64(min(bytes, 1<<63))), humanize.IBytes(uint64(left)))
	}
	return nil
}

// groupLimit is that of a container or a batch job.
var groupLimit = sync.OnceValue(func() float64 {
	if limit, err := memlimit.FromCgroup(); err == nil {
		return float64(limit)
	}
	return math.Inf(1)
})

// Room is how many more bytes the process can take: the least of what the computer, the control group and ulimit leave.
func Room() float64 {
	const spare = 128 << 20 // for what is too small to be checked
	system, _ := os.ReadFile("/proc/meminfo")
	own, _ := os.ReadFile("/proc/self/status")
	left := groupLimit() - bytesIn(own, "RssAnon:") - bytesIn(own, "RssShmem:")
	if available := bytesIn(system, "MemAvailable:"); available > 0 {
		left = min(left, available+bytesIn(system, "SwapFree:"))
	}
	// Go never unmaps its heap, but uses it again.
	idle := []metrics.Sample{{Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	for resource, used := range map[int]string{syscall.RLIMIT_AS: "VmSize:", syscall.RLIMIT_DATA: "VmData:"} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			left = min(left, float64(limit.Cur)-bytesIn(own, used)+float64(idle[0].Value.Uint64()))
		}
	}
	return max(left-spare, 0)
}

// bytesIn returns a field of a file in /proc, or 0.
func bytesIn(file []byte, field string) (bytes float64) {
	_, rest, _ := strings.Cut(string(file), field)
	_, _ = fmt.Sscan(rest, &bytes)
	return bytes * 1024
}
