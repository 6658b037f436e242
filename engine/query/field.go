package query

import (
	"fmt"

	"vitrine/engine"
)

// place is a row of a store, in GLSL.
type place struct {
	words string // the chunk's buffer
	chunk string // its uniform
	row   string // counted from the start of the table
	index string // counted from the start of the chunk
}

// accessor gives the GLSL for one value of a row. It need not read memory.
type accessor interface{ load(at place) string }

// rowNumber is the accessor of rowid.
type rowNumber struct{}

func (rowNumber) load(at place) string { return "int(" + at.row + ")" }

// field is an array of packed values in each chunk of a store. An integer may take fewer bits than its rep has.
type field struct {
	offset, bits int // within a row
	rep          rep
	signed       bool
}

// rowLayout hands out the fields of a row.
type rowLayout struct {
	bits   int
	shared bool // some field packs several rows in a word, so the store must be cleared before it is written
}

func (l *rowLayout) add(f field) field {
	f.offset = l.bits
	l.bits += f.bits
	l.shared = l.shared || f.bits < 32
	return f
}

// fullField holds any value of a rep.
func fullField(r rep) field {
	if r == repBool {
		return field{bits: 1, rep: r}
	}
	return field{bits: 32 * r.words(), rep: r, signed: true}
}

func (f field) in(c chunk) engine.Range {
	return c.buffer.Slice(4*f.offset*c.stride(), 4*f.bits*c.stride())
}

// read is the GLSL for a word of the chunk.
func (at place) read(index string) string { return at.words + "Word(" + index + ")" }

// wordAt is the GLSL for where the nth word of a value lies.
func (f field) wordAt(at place, n int) string {
	index := at.index
	if f.bits < 32 {
		index = fmt.Sprintf("%s / %du", index, 32/f.bits)
	} else if f.bits > 32 {
		index = fmt.Sprintf("%s * %du + %du", index, f.bits/32, n)
	}
	return fmt.Sprintf("%du * %s.z + %s", f.offset, at.chunk, index)
}

func (f field) shift(at place) string {
	return fmt.Sprintf("int(%s %% %du) * %d", at.index, 32/f.bits, f.bits)
}

func (f field) load(at place) string {
	if f.bits < 32 {
		word := at.read(f.wordAt(at, 0))
		if f.signed {
			word = "int(" + word + ")"
		}
		return fmt.Sprintf("%s(bitfieldExtract(%s, %s, %d))", f.rep, word, f.shift(at), f.bits)
	}
	words := make([]string, f.rep.words())
	for n := range words {
		words[n] = "0u"
		if n < f.bits/32 {
			words[n] = at.read(f.wordAt(at, n))
		}
	}
	return f.rep.compose(words)
}

func (f field) write(k *kernel, at place, value string) {
	words := f.rep.split(value)
	if f.bits < 32 {
		bits := k.declare("uint", "(%s & %#xu) << %s", words[0], 1<<f.bits-1, f.shift(at))
		k.line("if (%s != 0u) atomicOr(%s[%s], %[1]s);", bits, at.words, f.wordAt(at, 0))
		return
	}
	for n := range f.bits / 32 {
		k.line("%s[%s] = %s;", at.words, f.wordAt(at, n), words[n])
	}
}
