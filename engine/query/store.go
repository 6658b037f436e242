package query

import (
	"fmt"
	"math"
	"sort"

	"vitrine/engine"
)

// MaxRows is the most rows that a table or a result may have.
const MaxRows = math.MaxInt32

// store is rows on the GPU, as a run of chunks. A chunk has all columns of its rows in one buffer,
// one after another, so that a shader needs one binding for a table however many columns it reads.
type store struct {
	session *Session
	rows    int
	chunks  []chunk
	users   int
	// borrowed is set where the rows lie elsewhere. Then the chunks have args in place of a buffer.
	borrowed *Borrowed
}

type chunk struct {
	buffer      *engine.Buffer
	first, rows int
	args        engine.Args
}

// bytes is about how much memory the rows take.
func (c chunk) bytes() int {
	if c.buffer == nil {
		return 4 * max(c.rows, 1)
	}
	return c.buffer.Size()
}

// stride is the number of words that one bit of every row takes.
func (c chunk) stride() int { return engine.Groups(max(c.rows, 1), 32) }

// uniform describes the chunk to a shader.
func (c chunk) uniform() [3]int { return [3]int{c.first, c.rows, c.stride()} }

// newStore makes room for rows of that many bits. It has at least one chunk.
func (s *Session) newStore(rows, rowBits int) (*store, error) {
	chunkRows := s.bufferBytes() / 4 / max(rowBits, 4) * 32
	if rows > MaxRows {
		return nil, fmt.Errorf("%d rows are past the limit of %d", rows, MaxRows)
	}
	if chunkRows == 0 {
		return nil, fmt.Errorf("rows of %d bytes are too wide for this device; select fewer columns", rowBits/8)
	}
	made := &store{session: s, users: 1}
	for made.rows < rows || len(made.chunks) == 0 {
		next := chunk{rows: min(chunkRows, rows-made.rows)}
		buffer, err := s.take(4 * rowBits * next.stride())
		if err != nil {
			made.release()
			return nil, err
		}
		made.add(buffer, next.rows)
	}
	return made, nil
}

func (s *store) add(buffer *engine.Buffer, rows int) {
	s.chunks = append(s.chunks, chunk{buffer: buffer, first: s.rows, rows: rows})
	s.rows += rows
}

func (s *store) retain() *store {
	s.users++
	return s
}

func (s *store) release() {
	if s.users--; s.users > 0 {
		return
	}
	if s.borrowed == nil {
		for _, c := range s.chunks {
			s.session.giveBack(c.buffer)
		}
	} else if s.borrowed.Release != nil {
		s.borrowed.Release()
	}
	s.session.forget(func(kept *keptLookups) bool { return kept.sources[s] })
}

func (s *store) chunkOf(row int) chunk {
	return s.chunks[sort.Search(len(s.chunks), func(i int) bool { return s.chunks[i].first > row })-1]
}

// span is the rows from first up to end.
type span struct{ first, end int }

func (s span) rows() int { return s.end - s.first }

func (s span) clip(to span) span { return span{max(s.first, to.first), min(s.end, to.end)} }

// cut splits spans where the chunks of a store meet, if there is one. Its first row is row shift of the spans.
func (s *store) cut(shift int, spans ...span) (pieces []span) {
	for _, whole := range spans {
		for whole.rows() > 0 {
			piece := whole
			if s != nil {
				c := s.chunkOf(whole.first - shift)
				piece.end = min(whole.end, c.first+c.rows+shift)
			}
			pieces, whole.first = append(pieces, piece), piece.end
		}
	}
	return pieces
}
