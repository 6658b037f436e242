// Package loadflags defines the load options as flags. It imports no format.
package loadflags

import (
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"vitrine/engine/data"
	"vitrine/loaders"
)

// Add defines them, for the command line and for the window's form alike.
func Add(flags *pflag.FlagSet) *loaders.Options {
	opts := &loaders.Options{}
	flags.Func("as", "read the file as this `kind`: volume, table, events or particles", func(kind string) error {
		opts.As = data.Kind(kind)
		if !slices.Contains([]data.Kind{data.KindVolume, data.KindTable, data.KindEvents, data.KindParticles}, opts.As) {
			return errors.New("use volume, table, events or particles")
		}
		return nil
	})
	flags.StringVar(&opts.Delimiter, "delimiter", "", "what separates the fields of a text table")
	flags.StringVar(&opts.Encoding, "encoding", "", "character encoding of a text table")
	flags.StringVar(&opts.Decimal, "decimal", "", "decimal mark of a text table: . or ,")
	flags.StringVar(&opts.DateOrder, "date-order", "", "how to read 01/02/2024: dmy or mdy")
	count := func(name, usage string, option **int) {
		flags.Func(name, usage, func(text string) error {
			n, err := strconv.ParseUint(text, 10, 31)
			if err != nil {
				return errors.New("give a whole number from 0")
			}
			*option = new(int(n))
			return nil
		})
	}
	count("skip", "`lines` above the header of a text table", &opts.Skip)
	count("header", "`rows` that name the columns of a text table: 0, 1 or more", &opts.Header)
	count("footer", "`rows` of totals or notes to leave out below a text table", &opts.Footer)
	flags.StringArrayVar(&opts.Null, "null", nil, "text that stands for a missing value; may be repeated")
	flags.StringVar(&opts.Series, "series", "", "which series or resolution of several")
	flags.StringVar(&opts.Array, "array", "", "which array of several")
	flags.Float64SliceVar(&opts.Spacing, "spacing", nil, "distance between voxels along `x,y,z`")
	flags.Lookup("spacing").DefValue = ""
	flags.StringVar(&opts.Unit, "unit", "", "unit of that distance, such as mm")
	flags.StringVar(&opts.Orientation, "orientation", "", "where x, y and z point, such as RAS or LPI")
	flags.IntSliceVar(&opts.Shape, "shape", nil, "voxels along `x,y,z` of bare samples, x varying fastest")
	flags.StringVar(&opts.Type, "type", "", "type of bare samples, such as uint8, float32 or, big-endian, int16be")
	flags.Int64Var(&opts.Offset, "offset", 0, "`bytes` before bare samples")
	return opts
}
