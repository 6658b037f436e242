package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"vitrine/app/open"
	"vitrine/app/open/loadflags"
	"vitrine/engine/data"
	"vitrine/internal/output"
	"vitrine/loaders"
)

// needArgs asks for a least number of arguments, by showing what they are.
func needArgs(least int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least {
			return fmt.Errorf("something is missing; write: vitrine %s", cmd.Use)
		}
		return nil
	}
}

// loadFlags adds the load options to a command.
func loadFlags(cmd *cobra.Command) *loaders.Options { return loadflags.Add(cmd.Flags()) }

// openAs opens a dataset that must be of one kind, and otherwise says why.
func openAs[T data.Dataset](ctx context.Context, opts loaders.Options, paths []string, why string) (T, error) {
	dataset, err := open.Dataset(ctx, opts, paths...)
	wanted, ok := dataset.(T)
	if err == nil && !ok {
		err = fmt.Errorf("%s: it opens as %s, and %s", paths[0], dataset.Kind(), why)
	}
	return wanted, err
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

// levelFlag adds --level, and leaves the level nil without it.
func levelFlag(flags *pflag.FlagSet, level **float64) {
	flags.Func("level", "`value` that the surface passes through (default: chosen from the data)", func(text string) error {
		if *level = new(float64); !scanNumbers(text, *level) {
			return errors.New("give a number, such as 0.5")
		}
		return nil
	})
}

// scanNumbers reads finite numbers between commas, and reports whether the text holds just those.
func scanNumbers(text string, into ...*float64) bool {
	parts := strings.Split(text, ",")
	if len(parts) != len(into) {
		return false
	}
	for i, part := range parts {
		number, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if *into[i] = number; err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return false
		}
	}
	return true
}

// checkOutput returns the lower-case extension of out. It must be one of those allowed, and out no input.
func checkOutput(out string, inputs []string, allowed ...string) (string, error) {
	extension := strings.ToLower(filepath.Ext(out))
	if !slices.Contains(allowed, extension) {
		return "", usagef("%s: the output's name must end in one of %s", out, strings.Join(allowed, ", "))
	}
	var files []string
	for _, path := range slices.Concat(open.Split(loaders.Options{}, inputs...)...) {
		// A folder that is one dataset stands for all in it. What cannot be read is reported when it is loaded.
		_ = filepath.WalkDir(path+string(filepath.Separator), func(inner string, _ fs.DirEntry, _ error) error {
			if strings.EqualFold(filepath.Ext(inner), extension) {
				files = append(files, inner)
			}
			return nil
		})
		files = append(files, path)
	}
	return extension, output.Check(out, files...)
}
