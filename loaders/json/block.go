package json

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/content"
)

// block splits some records into the cells of each key.
type block struct {
	*reader
	source  *content.Block
	text    []byte // valid by itself, and in the lines of the source
	decoder jsontext.Decoder

	records int
	keys    []*key // as they were met; past its length lie those of earlier blocks, for their memory
	byName  map[string]*key
	start   key // its next is the first key of the latest record
	dense   []string
}

// key is a field within a block.
type key struct {
	*field
	quoted string
	next   *key // what came after it last, and most likely will again
	latest int  // the latest record that has it
	rows   []int32
	texts  []string
}

var blocks = sync.Pool{New: func() any { return &block{byName: map[string]*key{}} }}

func (b *block) split() error {
	b.text = b.text[:0]
	if b.isArray && b.source.Number > 0 {
		b.text = append(b.text, '[')
	}
	if b.text = append(b.text, b.source.Text...); b.isArray && !b.source.Last {
		b.text[len(b.text)-1] = ']'
	}
	err := b.readRecords()
	if _, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed {
		b.text = mend(content.AsString(b.text))
		err = b.readRecords()
	}
	if err == nil || errors.Is(err, errManyKeys) {
		return err
	}
	at := b.decoder.InputOffset()
	if fault, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed {
		if at, err = fault.ByteOffset, fmt.Errorf("is not valid JSON (%w); mend it", fault.Err); errors.Is(err, io.ErrUnexpectedEOF) && b.source.Last {
			return content.Unreadable(err)
		}
	}
	return fmt.Errorf("line %d %w", b.source.LineAt(0)+content.CountLines(content.AsString(b.text[:at])), err)
}

var errNoRecord = errors.New("holds no object; the file must be an array of objects, or one object a line")

func (b *block) readRecords() error {
	b.records, b.keys, b.start.next = 0, b.keys[:0], nil
	clear(b.byName)
	b.decoder.Reset(bytes.NewBuffer(b.text), lenient...)
	for {
		token, err := b.decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch kind := token.Kind(); {
		case kind == '{':
			if err := b.readRecord(); err != nil {
				return err
			}
			b.records++
		case kind == 'n':
			b.records++
		case kind != ']' && (kind != '[' || b.decoder.StackDepth() > 1):
			return errNoRecord
		}
	}
}

func (b *block) readValue() (string, error) {
	value, err := b.decoder.ReadValue()
	end := int(b.decoder.InputOffset())
	return content.AsString(b.text)[end-len(value) : end], err
}

func (b *block) readRecord() error {
	for k := &b.start; b.decoder.PeekKind() != '}'; {
		quoted, err := b.readValue()
		if err == nil && (k.next == nil || k.next.quoted != quoted) {
			k.next, err = b.keyOf(quoted)
		}
		if err != nil {
			return err
		}
		if k = k.next; k.latest == b.records {
			return fmt.Errorf("has the key %s twice in one object; remove one", quoted)
		}
		value, err := b.readValue()
		if err != nil {
			return err
		}
		if k.latest = b.records; k.wanted && value[0] != 'n' {
			k.rows, k.texts = append(k.rows, int32(b.records)), append(k.texts, k.cell(value))
		}
	}
	_, err := b.decoder.ReadToken()
	return err
}

func (b *block) keyOf(quoted string) (*key, error) {
	name := unquote(quoted)
	if known := b.byName[name]; known != nil {
		return known, nil
	}
	f, err := b.fieldOf(name, place{b.source.Number, len(b.keys)})
	if err != nil {
		return nil, err
	}
	k := &key{}
	if spare := b.keys[len(b.keys):cap(b.keys)]; len(spare) > 0 && spare[0] != nil {
		k = spare[0]
	}
	*k = key{field: f, quoted: quoted, latest: -1, rows: k.rows[:0], texts: k.texts[:0]}
	b.keys, b.byName[name] = append(b.keys, k), k
	return k, nil
}

// cell returns the text of a string, and of any other value its JSON without spaces.
func (k *key) cell(value string) string {
	switch value[0] {
	case '"':
		if value = unquote(value); value == "" {
			return cells.Empty
		}
		k.column.Quoted(value)
	case '{', '[':
		if strings.ContainsAny(value, " \t\r\n") {
			compact := jsontext.Value(value)
			_ = compact.Compact() // It was read once already.
			return content.AsString(compact)
		}
	default:
		k.column.Bare(value)
	}
	return value
}

// cellsOf returns a key's cell for every record.
func (b *block) cellsOf(k *key) []string {
	if len(k.rows) == b.records {
		return k.texts
	}
	b.dense = append(b.dense[:0], make([]string, b.records)...)
	for i, row := range k.rows {
		b.dense[row] = k.texts[i]
	}
	return b.dense
}
