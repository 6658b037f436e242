package parallel_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"testing"

	"vitrine/internal/parallel"
)

func numbers(to []byte, first, end int) []byte {
	for i := first; i < end; i++ {
		to = fmt.Appendln(to, i)
	}
	return to
}

func TestWriteKeepsTheOrder(t *testing.T) {
	for _, count := range []int{0, 1, 7, 8, 1000} {
		var got bytes.Buffer
		if err := parallel.Write(&got, count, 7, numbers); err != nil || !bytes.Equal(got.Bytes(), numbers(nil, 0, count)) {
			t.Errorf("%d items gave %q and %v", count, got.String(), err)
		}
	}
}

func TestWriteReportsAFailedWrite(t *testing.T) {
	from, to := io.Pipe()
	from.Close()
	for _, count := range []int{1, 1000} {
		if err := parallel.Write(to, count, 7, numbers); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%d items gave %v", count, err)
		}
	}
}
