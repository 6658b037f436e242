package app

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vitrine/internal/output"
)

// readVersioned reads a JSON file whose "version" is at most newest.
func readVersioned(path string, newest int, into any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const mostBytes = 64 << 20
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), mostBytes))
	if err != nil {
		return err
	} else if len(content) == mostBytes {
		return fmt.Errorf("%s: it is larger than %d MB, which no file of Vitrine's is", path, mostBytes>>20)
	}
	var head struct{ Version int }
	if err = json.Unmarshal(content, &head); err == nil && head.Version > newest {
		return fmt.Errorf("%s: it is from a newer Vitrine (format %d; this one reads up to %d); update Vitrine to use it", path, head.Version, newest)
	}
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return fmt.Errorf("%s: it is damaged: %w", path, err)
	}
	return nil
}

func writeJSON(path string, value any) error {
	return output.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}
