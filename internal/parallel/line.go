package parallel

import (
	"io"
	"sync"
	"sync/atomic"
)

// Line encodes parts on all cores while their owner fetches more, and delivers them in order. The zero value is ready.
type Line struct {
	crew    Crew
	last    chan struct{} // closed once the latest part is delivered
	failure atomic.Pointer[error]
}

// Add waits for a core, and starts encode on it. What that returns is called after those of all earlier parts,
// unless one of them has failed. Add returns the failure so far.
func (l *Line) Add(encode func() (deliver func() error)) error {
	before, done := l.last, make(chan struct{})
	l.last = done
	l.crew.Go(func() {
		defer close(done)
		deliver := encode()
		if before != nil {
			<-before
		}
		if l.err() == nil {
			l.failure.Store(new(deliver()))
		}
	})
	return l.err()
}

// Wait returns when all parts are delivered, with the first failure.
func (l *Line) Wait() error {
	l.crew.Wait()
	return l.err()
}

func (l *Line) err() error {
	if failure := l.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Write encodes runs of items on a Line, and writes them in order.
func Write(w io.Writer, count, size int, encode func(to []byte, first, end int) []byte) error {
	var line Line
	spare := sync.Pool{New: func() any { return new([]byte) }}
	var err error
	for first := 0; first < count && err == nil; first += size {
		err = line.Add(func() func() error {
			part := spare.Get().(*[]byte)
			*part = encode((*part)[:0], first, min(first+size, count))
			return func() error {
				defer spare.Put(part)
				_, err := w.Write(*part)
				return err
			}
		})
	}
	return line.Wait()
}
