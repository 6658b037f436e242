package content

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vitrine/loaders"
)

// firstMarkByte is the least byte that a byte-order mark starts with.
const firstMarkByte = 0xef

// OpenText streams a file's text, decoded by its byte-order mark or else from the named encoding.
// With neither it is left as it is; see ToUTF8.
func OpenText(ctx context.Context, src *loaders.Source, encodingName string) (io.ReadCloser, error) {
	decoding := encoding.Nop
	if encodingName != "" {
		var err error
		if decoding, err = htmlindex.Get(strings.Replace(strings.ToLower(encodingName), "latin-", "latin", 1)); err != nil {
			return nil, fmt.Errorf("--encoding %q is unknown; try utf-8, utf-16le, windows-1250, shift_jis or the like", encodingName)
		}
	}
	stream, err := Open(ctx, src)
	if err != nil {
		return nil, err
	}
	var mark [3]byte
	n, _ := io.ReadFull(stream, mark[:]) // A failure comes again with the next read.
	text := io.MultiReader(bytes.NewReader(mark[:n]), stream)
	if encodingName != "" || mark[0] >= firstMarkByte {
		text = transform.NewReader(text, unicode.BOMOverride(decoding.NewDecoder()))
	}
	return readCloser{text, stream}, nil
}

// Head returns up to size bytes of what OpenText reads.
func Head(src *loaders.Source, encodingName string, size int64) ([]byte, error) {
	if head := src.Head; encodingName == "" && !isPacked(src) && int64(len(head)) >= size && head[0] < firstMarkByte {
		return head[:size], nil
	}
	text, err := OpenText(context.Background(), src, encodingName)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return io.ReadAll(io.LimitReader(text, size))
}

// IsBinary tells, without reading more of it, that a file is no text in any encoding.
func IsBinary(src *loaders.Source) bool {
	return !isPacked(src) && bytes.Count(src.Head, []byte{0}) > len(src.Head)/32+4 && bytes.Contains(src.Head, []byte{0, 0, 0})
}

// ToUTF8 reads the lines of text that are not UTF-8 as Windows-1252, and reports whether there were any.
func ToUTF8(text []byte) (decoded []byte, assumed bool) {
	if utf8.Valid(text) {
		return text, false
	}
	western := charmap.Windows1252.NewDecoder()
	for line := range bytes.Lines(text) {
		if !utf8.Valid(line) {
			line, _ = western.Bytes(line) // Every byte has a meaning.
		}
		decoded = append(decoded, line...)
	}
	return decoded, true
}

// EncodingChoice asks which encoding the text is in, showing how sample reads in each.
func EncodingChoice(sample []byte, opts loaders.Options, names ...string) error {
	choice := &loaders.ChoiceError{Cause: "its text is not UTF-8", Option: "encoding"}
	for _, name := range names {
		decoding, _ := htmlindex.Get(name)
		text, _ := decoding.NewDecoder().Bytes(sample[:min(len(sample), 64)])
		if shown := []rune(string(text)); !slices.Contains(shown[:min(len(shown), 12)], utf8.RuneError) {
			opts.Encoding = name
			choice.Choices = append(choice.Choices, loaders.Choice{Value: name, Detail: fmt.Sprintf("%.12s", text), Options: opts})
		}
	}
	return choice
}
