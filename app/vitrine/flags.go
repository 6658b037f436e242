package main

import (
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"vitrine/app/open"
	"vitrine/engine/data"
	"vitrine/internal/output"
	"vitrine/loaders"
)

// loadFlags adds the load options to a command.
func loadFlags(cmd *cobra.Command) *loaders.Options {
	opts, flags := &loaders.Options{}, cmd.Flags()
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
			*option = new(int(n))
			return err
		})
	}
	count("skip", "`lines` above the header of a text table", &opts.Skip)
	count("header", "`rows` that name the columns of a text table: 0, 1 or more", &opts.Header)
	count("footer", "`rows` of totals or notes to leave out below a text table", &opts.Footer)
	flags.StringArrayVar(&opts.Null, "null", nil, "text that stands for a missing value; may be repeated")
	flags.StringVar(&opts.Series, "series", "", "which series of several")
	flags.StringVar(&opts.Array, "array", "", "which array of several")
	flags.Float64SliceVar(&opts.Spacing, "spacing", nil, "distance between voxels along `x,y,z`")
	flags.Lookup("spacing").DefValue = ""
	return opts
}

// sizeFlag adds --size WxH to a command.
func sizeFlag(cmd *cobra.Command, size image.Point) *image.Point {
	usage := fmt.Sprintf("size of the picture in pixels, as `WxH` (default %dx%d)", size.X, size.Y)
	cmd.Flags().Func("size", usage, func(text string) error {
		if _, err := fmt.Sscanf(text+"\n", "%dx%d\n", &size.X, &size.Y); err != nil || min(size.X, size.Y) < 1 {
			return errors.New("write it like 1280x800")
		}
		return nil
	})
	return &size
}

// checkOutput returns the lower-case extension of out. It must be one of those allowed, and out no input.
func checkOutput(out string, inputs []string, allowed ...string) (string, error) {
	extension := strings.ToLower(filepath.Ext(out))
	if !slices.Contains(allowed, extension) {
		return "", usagef("%s: the output's name must end in one of %s", out, strings.Join(allowed, ", "))
	}
	return extension, output.NotAnInput(out, slices.Concat(open.Split(loaders.Options{}, inputs...)...)...)
}
