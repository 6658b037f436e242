package parquet

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"vitrine/loaders/internal/columns"
)

func (f *File) isInterval(place int) bool {
	source := f.arrow.Manifest.Fields[place]
	return source.IsLeaf() && f.MetaData().Schema.Column(source.ColIndex).ConvertedType() == schema.ConvertedTypes.Interval
}

// spellIntervals turns the bytes that Arrow leaves them as into ISO 8601 text. No one number holds both months and days.
func spellIntervals(stored arrow.Array) arrow.Array {
	texts := array.NewStringBuilder(columns.Allocator)
	for i := range stored.Len() {
		if stored.IsNull(i) {
			texts.AppendNull()
			continue
		}
		value := stored.(*array.FixedSizeBinary).Value(i)
		texts.Append(spellInterval(binary.LittleEndian.Uint32(value), binary.LittleEndian.Uint32(value[4:]), binary.LittleEndian.Uint32(value[8:])))
	}
	return texts.NewArray()
}

func spellInterval(months, days, millis uint32) string {
	part := func(count uint32, unit string) string {
		if count == 0 {
			return ""
		}
		return fmt.Sprint(count, unit)
	}
	date, clock := part(months/12, "Y")+part(months%12, "M")+part(days, "D"), part(millis/3600e3, "H")+part(millis/60e3%60, "M")
	if millis%60e3 > 0 || date+clock == "" {
		clock += strconv.FormatFloat(float64(millis%60e3)/1e3, 'f', -1, 64) + "S"
	}
	if clock == "" {
		return "P" + date
	}
	return "P" + date + "T" + clock
}
