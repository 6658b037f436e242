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
	if encodingName != "" || mark[0] >= 0xef {
		text = transform.NewReader(text, unicode.BOMOverride(decoding.NewDecoder()))
	}
	return readCloser{text, stream}, nil
}

// Head returns up to size bytes of what OpenText reads.
func Head(src *loaders.Source, encodingName string, size int64) ([]byte, error) {
	text, err := OpenText(context.Background(), src, encodingName)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return io.ReadAll(io.LimitReader(text, size))
}

// ToUTF8 reads the lines of text that are not UTF-8 as Windows-1252. Where that gives whole words of accents,
// the text is in another script, and the user must choose.
func ToUTF8(text []byte, opts loaders.Options) ([]byte, error) {
	if utf8.Valid(text) {
		return text, nil
	}
	decoded := make([]byte, 0, len(text)+len(text)/8)
	western := charmap.Windows1252.NewDecoder()
	for line := range bytes.Lines(text) {
		if !utf8.Valid(line) {
			if start := foreignWord(line); start >= 0 {
				return nil, EncodingChoice(bytes.TrimSpace(line[start:]), opts,
					"windows-1252", "windows-1250", "windows-1251", "windows-1253", "windows-1255", "windows-1256", "gb18030", "big5", "shift_jis", "euc-kr")
			}
			line, _ = western.Bytes(line) // Every byte has a meaning.
		}
		decoded = append(decoded, line...)
	}
	return decoded, nil
}

// foreignWord returns where four of six bytes lie outside ASCII, or -1.
func foreignWord(line []byte) int {
	var high []int
	for i, b := range line {
		if b >= utf8.RuneSelf {
			if high = append(high, i); len(high) >= 4 && i-high[len(high)-4] < 6 {
				return high[len(high)-4]
			}
		}
	}
	return -1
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
