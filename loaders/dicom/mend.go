package dicom

import (
	"encoding/binary"
	"io"

	"github.com/suyashkumar/dicom/pkg/tag"
)

// mends are bytes to put in place of the file's, in order.
type mends []mend

type mend struct {
	at    int64
	value byte
}

func (m *mends) put(at int64, value any, order binary.ByteOrder) {
	encoded, _ := binary.Append(nil, order, value) // all are of a fixed size
	for i, b := range encoded {
		*m = append(*m, mend{at + int64(i), b})
	}
}

// mendHeader puts the attribute that starts here in terms that the parser knows, and returns the tag that it then has.
func (w *walker) mendHeader(t tag.Tag, vr string, length int64) tag.Tag {
	const longHeader, itemHeader = 12, 8
	switch {
	case len(w.ends) == 0 && (t == tag.FloatPixelData || t == tag.DoubleFloatPixelData): // it would read them as text
		t, w.floats = tag.PixelData, true
		w.put(w.at+2, t.Element, w.order)
	case w.implicit || w.fragments || t == tag.Item:
	case vr == "OV" || vr == "SV" || vr == "UV":
		w.put(w.at+4, []byte("UN"), w.order)
	case vr == "UN" && length == undefinedLength && t != tag.PixelData:
		if head, _ := w.content.Peek(longHeader + itemHeader + 6); looksImplicit(head[min(len(head), longHeader+itemHeader):]) {
			w.implicit, w.unknownDepth, w.unknownAt = true, len(w.ends), w.at+longHeader
		}
	}
	return t
}

// mendUnknown gives a sequence of unknown type its length once that has ended, so that the parser passes over it.
func (w *walker) mendUnknown() {
	if w.unknownAt > 0 && len(w.ends) <= w.unknownDepth {
		w.put(w.unknownAt-4, uint32(min(w.at-w.unknownAt, undefinedLength-1)), w.order)
		w.implicit, w.unknownAt = false, 0
	}
}

// mended reads a file from an offset on.
type mended struct {
	io.Reader
	at    int64
	mends mends
}

func (m *mended) Read(into []byte) (int, error) {
	n, err := m.Reader.Read(into)
	for ; len(m.mends) > 0 && m.mends[0].at < m.at+int64(n); m.mends = m.mends[1:] {
		into[m.mends[0].at-m.at] = m.mends[0].value
	}
	m.at += int64(n)
	return n, err
}
