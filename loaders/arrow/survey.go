package arrow

import (
	"encoding/binary"
	"errors"
	"io"

	flatbuffers "github.com/google/flatbuffers/go"
)

// The library allocates by the lengths in a file's descriptions before it looks at them, and running out of memory
// cannot be recovered from. So they are gone through first, which also tells the rows before any is decoded.

var errDescription = errors.New("a description does not fit its size")

// The numbers of fields in Arrow's Message.fbs, Schema.fbs and File.fbs.
const (
	messageKind, messageHeader, messageBodyLength, messageNotes = 1, 2, 3, 4
	kindSchema, kindDictionary, kindBatch                       = 1, 2, 3
	dictionaryBatch                                             = 1
	batchLength, batchVariadic                                  = 0, 4
	schemaFields, schemaNotes                                   = 1, 2
	fieldKind, fieldType, fieldChildren, fieldNotes             = 2, 3, 5, 6
	kindUnion, unionCodes                                       = 14, 1
	footerSchema, footerDictionaries, footerBatches             = 1, 2, 3
)

// table is a FlatBuffers table. Its methods panic on what is out of bounds, as the library's do.
type table struct{ flatbuffers.Table }

func root(description []byte) table {
	return table{flatbuffers.Table{Bytes: description, Pos: flatbuffers.GetUOffsetT(description)}}
}

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t table) at(place flatbuffers.UOffsetT) table {
	return table{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(place)}}
}

func (t table) child(field int) table {
	return t.at(t.Pos + flatbuffers.UOffsetT(t.Offset(slot(field))))
}

// list returns where the items of a list lie.
func (t table) list(field, itemSize int) (places []flatbuffers.UOffsetT) {
	offset := flatbuffers.UOffsetT(t.Offset(slot(field)))
	if offset == 0 {
		return nil
	} else if t.VectorLen(offset)*itemSize > len(t.Bytes) {
		panic(errDescription)
	}
	for i := range t.VectorLen(offset) {
		places = append(places, t.Vector(offset)+flatbuffers.UOffsetT(i*itemSize))
	}
	return places
}

func (t table) checkSchema() {
	const deepest = 64
	room := len(t.Bytes)
	var visit func(parent table, children, notes, depth int)
	visit = func(parent table, children, notes, depth int) {
		if room -= 4 + 4*len(parent.list(notes, 4)); room < 0 || depth > deepest {
			panic(errDescription)
		}
		for _, place := range parent.list(children, 4) {
			field := parent.at(place)
			if field.GetByteSlot(slot(fieldKind), 0) == kindUnion {
				field.child(fieldType).list(unionCodes, 4)
			}
			visit(field, fieldChildren, fieldNotes, depth+1)
		}
	}
	visit(t, schemaFields, schemaNotes, 0)
}

// survey is the rows at which a file's batches start, and at which the last ends.
type survey struct {
	file   *io.SectionReader
	starts []int
}

func (s *survey) read(at, size int64) []byte {
	if at < 0 || size < 0 || size > s.file.Size()-at {
		panic(io.ErrUnexpectedEOF)
	}
	content := make([]byte, size)
	if _, err := s.file.ReadAt(content, at); err != nil && size > 0 {
		panic(err)
	}
	return content
}

func (s *survey) length(at int64) int64 {
	return int64(int32(binary.LittleEndian.Uint32(s.read(at, 4))))
}

// message checks the one at an offset, and returns where the next begins.
func (s *survey) message(at int64) (next int64) {
	if s.length(at) == -1 { // files older than Arrow 0.15 have no such marker
		at += 4
	}
	size := s.length(at)
	if size == 0 {
		return s.file.Size()
	}
	message := root(s.read(at+4, size))
	message.list(messageNotes, 4)
	switch header := message.child(messageHeader); message.GetByteSlot(slot(messageKind), 0) {
	case kindSchema:
		header.checkSchema()
	case kindDictionary:
		header.child(dictionaryBatch).checkBatch()
	case kindBatch:
		s.starts = append(s.starts, s.starts[len(s.starts)-1]+header.checkBatch())
	}
	body := message.GetInt64Slot(slot(messageBodyLength), 0)
	if body < 0 || body > s.file.Size()-at-4-size {
		panic(io.ErrUnexpectedEOF)
	}
	return at + 4 + size + body
}

func (t table) checkBatch() (rows int) {
	const mostRows = 1 << 40
	for _, place := range t.list(batchVariadic, 8) {
		if t.GetUint64(place) > uint64(len(t.Bytes)) {
			panic(errDescription)
		}
	}
	if rows = int(t.GetInt64Slot(slot(batchLength), 0)); rows < 0 || rows > mostRows {
		panic(errDescription)
	}
	return rows
}

func (s *survey) stream() {
	for at := int64(0); at < s.file.Size(); {
		at = s.message(at)
	}
}

func (s *survey) footer() {
	const blockSize = 24
	end := s.file.Size() - int64(len(fileMagic)) - 4
	footer := root(s.read(end-s.length(end), s.length(end)))
	footer.child(footerSchema).checkSchema()
	for _, place := range append(footer.list(footerDictionaries, blockSize), footer.list(footerBatches, blockSize)...) {
		s.message(footer.GetInt64(place))
	}
}
