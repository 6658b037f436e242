package query

import (
	"context"
	"fmt"
	"slices"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/progress"
)

// packing fills a field of an uploaded table.
type packing struct {
	field field
	pack  func(rows span, into []byte)
}

// uploader lays out a table, each integer column in the fewest bytes that hold its values.
type uploader struct {
	session  *Session
	layout   rowLayout
	packings []packing
}

func (s *Session) upload(ctx context.Context, source *data.Table) (*Table, error) {
	u := uploader{session: s}
	columns := make([]*column, len(source.Columns))
	for i, from := range source.Columns {
		if from.Type.Base != data.ColUnsupported && (from.Len() != source.Rows || from.Null != nil && len(from.Null) != source.Rows) {
			return nil, fmt.Errorf("column %s does not have the table's %d rows", QuoteName(from.Name), source.Rows)
		}
		if err := s.dev.Yield(ctx); err != nil {
			return nil, err
		}
		columns[i] = u.column(from)
		if c := columns[i]; c.dict != nil && !intervalOf(0, int64(max(len(from.Dict)-1, 0))).contains(c.bounds) {
			return nil, fmt.Errorf("column %s has codes that are not in its dictionary", QuoteName(from.Name))
		}
	}
	rows, err := s.newStore(source.Rows, u.layout.bits)
	if err != nil {
		return nil, err
	}
	if err := u.fill(ctx, rows); err != nil {
		rows.release()
		return nil, err
	}
	return s.newTable(rows, source.Names(), columns), nil
}

func (u *uploader) fill(ctx context.Context, rows *store) error {
	for _, c := range rows.chunks {
		for _, p := range u.packings {
			err := p.field.in(c).Stream(ctx, func(offset int, piece []byte) {
				first := offset * 8 / p.field.bits
				inBlocks(min(len(piece)*8/p.field.bits, c.rows-first), func(block span) struct{} {
					into := piece[block.first*p.field.bits/8 : engine.Groups(block.end*p.field.bits, 8)]
					p.pack(span{c.first + first + block.first, c.first + first + block.end}, into)
					return struct{}{}
				})
			})
			if err != nil {
				return err
			}
			done := float64(c.first) + float64(c.rows*(p.field.offset+p.field.bits))/float64(u.layout.bits)
			progress.Report(ctx, done/float64(max(rows.rows, 1)))
		}
	}
	return nil
}

func (u *uploader) add(f field, pack func(span, []byte)) field {
	u.packings = append(u.packings, packing{u.layout.add(f), pack})
	return u.packings[len(u.packings)-1].field
}

func (u *uploader) column(from *data.Column) *column {
	c := u.session.newColumn(facts{typ: from.Type, rep: naturalRep(from.Type)}, nil)
	var null []bool
	if slices.Contains(from.Null, true) {
		null = from.Null
		c.nullable, c.nulls = true, u.addBits(data.Bytes(null))
	}
	switch size := from.Type.Size(); {
	case from.Type.Base == data.ColUnsupported:
	case from.Type.Base == data.ColBool:
		c.values = u.addBits(from.Data)
	case from.Type.Dims > 0:
		u.addVector(c, from)
	case size == 16:
		c.values = u.addCopy(fullField(c.rep), from)
	case c.rep == repFloat:
		c.values, c.floats = u.addCopy(fullField(c.rep), from), surveyFloats[uint32](from.Data, null, 23)
	case c.rep == repDouble:
		c.values, c.floats = u.addCopy(fullField(c.rep), from), surveyFloats[uint64](from.Data, null, 52)
	default:
		c.bounds, c.sequential = surveyColumn(from.Data, size, isSigned(from.Type), null)
		narrow := narrowestField(c.bounds)
		c.values, c.rep = u.addCopy(narrow, from), narrow.rep
	}
	if from.Type.Base == data.ColText {
		c.dict = &dictionary{values: from.Dict}
	}
	return c
}

func narrowestField(bounds *interval) field {
	f := field{bits: 8, rep: repInt, signed: bounds.lo.Sign() < 0}
	for !bitsInterval(f.bits, f.signed).contains(bounds) {
		f.bits *= 2
	}
	for !f.rep.bounds().contains(bounds) {
		f.rep++
	}
	return f
}

func (u *uploader) addCopy(f field, from *data.Column) field {
	size := from.Type.Size()
	return u.add(f, func(rows span, into []byte) {
		resize(into, f.bits/8, from.Data[rows.first*size:rows.end*size], size, f.signed)
	})
}

func (u *uploader) addBits(flags []byte) field {
	return u.add(fullField(repBool), func(rows span, into []byte) {
		for i := range into {
			var packed byte
			for bit, flag := range flags[rows.first+8*i : min(rows.first+8*i+8, rows.end)] {
				packed |= min(flag, 1) << bit
			}
			into[i] = packed
		}
	})
}

func (u *uploader) addVector(c *column, from *data.Column) {
	size := from.Type.Size() / from.Type.Dims
	for n := range from.Type.Dims {
		part := u.session.newColumn(c.facts, u.add(fullField(c.rep), func(rows span, into []byte) {
			for i := range rows.rows() {
				copy(into[i*size:][:size], from.Data[((rows.first+i)*from.Type.Dims+n)*size:])
			}
		}))
		part.typ.Dims, part.nulls = 0, c.nulls
		c.parts = append(c.parts, part)
	}
}
