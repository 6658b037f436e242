package dicom

import (
	"bufio"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"
	"github.com/suyashkumar/dicom/pkg/uid"
)

// The parser allocates whatever length an attribute states, up to 4 GB, before it reads any of it.
// It also does so as it tries out syntaxes. So it is told the syntax, and given a file only as far as the lengths are true.
// What it would misread is mended on the way.

const undefinedLength = math.MaxUint32

// walker goes over the attributes of a file, and into its sequences.
type walker struct {
	content   *bufio.Reader
	at, size  int64
	order     binary.ByteOrder
	implicit  bool
	ends      []int64 // of the sequences and items that it is in
	fragments bool    // its items are compressed samples
	mends
	floats bool // its samples are
	// Of the sequence of unknown type that it is in, which is implicit whatever the file's syntax: how deep it lies, and where its items start.
	unknownDepth int
	unknownAt    int64
}

func (w *walker) skip(n int64) bool {
	if n > w.size-w.at {
		return false
	}
	_, err := w.content.Discard(int(n))
	w.at += n
	return err == nil
}

// opening passes over what stands before the data set, and returns the texts in that.
func (w *walker) opening() (meta attributes, err error) {
	const preamble, metaGroup, longestUID = 128, 2, 64
	if head, _ := w.content.Peek(preamble + 4); strings.HasSuffix(string(head), "DICM") {
		w.skip(preamble + 4)
	}
	for len(meta) < mostAttributes {
		head, _ := w.content.Peek(12)
		if len(head) < 8 || w.order.Uint16(head) != metaGroup {
			return meta, nil
		}
		t, _, length, headSize := w.header(head)
		w.skip(headSize)
		text, _ := w.content.Peek(int(min(length, longestUID)))
		value, _ := dicom.NewValue([]string{string(text)}) // texts are always a value
		if meta = append(meta, &dicom.Element{Tag: t, Value: value}); !w.skip(length) {
			break
		}
	}
	return meta, errTooLong
}

var errTooLong = errors.New("an attribute is longer than the rest of it")

// adopt returns the plain syntax that the data set is written in. Old files name none, and some name a wrong one.
func (w *walker) adopt(stated string) string {
	head, _ := w.content.Peek(6)
	switch {
	case stated == uid.ExplicitVRBigEndian:
		w.order = binary.BigEndian
		return stated
	case stated == uid.ImplicitVRLittleEndian || looksImplicit(head):
		w.implicit = true
		return uid.ImplicitVRLittleEndian
	}
	return uid.ExplicitVRLittleEndian
}

// looksImplicit reports whether an attribute has no letters where its VR would stand.
func looksImplicit(head []byte) bool { return len(head) >= 6 && min(head[4], head[5]) < 'A' }

// firstUntrue returns where the first attribute starts that is longer than the rest of the file.
// If there is none up to the one with a tag, it returns the size.
func (w *walker) firstUntrue(until tag.Tag) int64 {
	for range mostAttributes << 8 {
		start := w.at
		head, _ := w.content.Peek(12)
		if len(head) < 8 {
			return w.size
		}
		t, vr, length, headSize := w.header(head)
		t = w.mendHeader(t, vr, length)
		last := len(w.ends) == 0 && t.Compare(until) >= 0 && length != undefinedLength
		if w.skip(headSize); last && w.size != unknownSize && length <= w.size-w.at {
			return w.size
		} else if !w.value(t, vr, length) || len(w.mends) > mostAttributes<<4 {
			return start
		} else if last {
			return w.size
		}
		w.mendUnknown()
	}
	return w.at
}

// plainOpening returns an opening that names only a syntax.
func plainOpening(syntax string) []byte {
	syntax += strings.Repeat("\x00", len(syntax)%2)
	le, opening := binary.LittleEndian, append(make([]byte, 128), "DICM\x02\x00\x00\x00UL\x04\x00"...)
	opening = append(le.AppendUint32(opening, uint32(8+len(syntax))), "\x02\x00\x10\x00UI"...)
	return append(le.AppendUint16(opening, uint16(len(syntax))), syntax...)
}

// header reads an attribute's start as the parser does.
func (w *walker) header(head []byte) (t tag.Tag, vr string, length, size int64) {
	t, vr = tag.Tag{Group: w.order.Uint16(head), Element: w.order.Uint16(head[2:])}, string(head[4:6])
	switch {
	case w.implicit || t == tag.Item || w.fragments:
		vr = "UN"
		if info, err := tag.Find(t); err == nil {
			vr = info.VRs[0]
		}
		return t, vr, int64(w.order.Uint32(head[4:])), 8
	case len(head) == 12 && slices.Contains(longVRs, vr):
		return t, vr, int64(w.order.Uint32(head[8:])), 12
	case w.order.Uint16(head[6:]) == math.MaxUint16:
		return t, vr, undefinedLength, 8
	}
	return t, vr, int64(w.order.Uint16(head[6:])), 8
}

var longVRs = strings.Fields("NA OB OD OF OL OV OW SQ SV UC UN UR UT UV")

// value passes over an attribute's value or enters it, and reports whether that is there.
func (w *walker) value(t tag.Tag, vr string, length int64) bool {
	const deepest = 64
	switch {
	case length == 0 && (t == tag.ItemDelimitationItem || t == tag.SequenceDelimitationItem):
		w.ends, w.fragments = w.ends[:max(len(w.ends)-1, 0)], false
	case length == undefinedLength:
		if t != tag.Item && !slices.Contains([]string{"SQ", "UN", "OB", "OW"}, vr) || w.fragments {
			return false
		}
		w.ends, w.fragments = append(w.ends, math.MaxInt64), t == tag.PixelData || vr == "OB" || vr == "OW"
	case !w.fragments && (vr == "SQ" || t == tag.Item):
		w.ends = append(w.ends, w.at+length)
	case !w.skip(length):
		return false
	}
	for len(w.ends) > 0 && w.at >= w.ends[len(w.ends)-1] {
		w.ends = w.ends[:len(w.ends)-1]
	}
	return len(w.ends) <= deepest
}
