package json

import (
	"bytes"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// lenient leaves repeated keys to the reader, which finds them at no cost, and reads half a surrogate pair as U+FFFD.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func decoderOf(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), lenient...) // it reads a Buffer in place
}

var isMark = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true, ',': true, 'N': true, 'I': true}

// marks yields the places of the brackets, commas and capitals outside strings, without checking the text.
func marks(text string) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		for at := 0; at < len(text); at++ {
			if mark := text[at]; mark == '"' {
				for at++; at < len(text) && text[at] != '"'; at++ {
					if text[at] == '\\' {
						at++
					}
				}
			} else if isMark[mark] && !yield(at, mark) {
				return
			}
		}
	}
}

// whole ends a block after the comma between two records of an array, and otherwise before a record.
func (r *reader) whole(text string, first bool) (end int) {
	depth := 0
	if !r.isArray {
		// A string holds no line end, and inside a record a comma would stand here.
		if at := strings.LastIndex(text, "\n{"); at > 0 && strings.HasSuffix(strings.TrimSpace(text[:at]), "}") {
			return at + 1
		}
	} else if !first {
		depth = 1
	}
	for at, mark := range marks(text) {
		switch mark {
		case '{', '[':
			if depth++; depth == 1 && !r.isArray {
				end = at
			}
		case '}', ']':
			depth--
		case ',':
			if depth == 1 && r.isArray {
				end = at + 1
			}
		}
	}
	return end
}

// mend makes JSON of what Python and people write, in the same lines: it quotes NaN and Infinity, and drops a comma after the last item.
func mend(text string) []byte {
	mended, done := make([]byte, 0, len(text)+len(text)/16), 0
	for at, mark := range marks(text) {
		switch rest := text[at:]; {
		case mark == ',':
			if next := strings.TrimLeft(rest[1:], " \t\r\n"); next != "" && (next[0] == '}' || next[0] == ']') {
				mended, done = append(mended, text[done:at]...), at+1
			}
		case strings.HasPrefix(rest, "NaN"):
			mended, done = append(append(mended, text[done:at]...), `"NaN"`...), at+len("NaN")
		case strings.HasPrefix(rest, "Infinity"):
			before := strings.TrimSuffix(text[done:at], "-")
			word := text[done+len(before) : at+len("Infinity")]
			mended, done = append(append(append(append(mended, before...), '"'), word...), '"'), at+len("Infinity")
		}
	}
	return append(mended, text[done:]...)
}

// unquote returns the text of a valid string, in its memory unless it has escapes.
func unquote(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // What it complains of, it has replaced.
	return string(text)
}
