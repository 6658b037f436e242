// Package output writes files whole or not at all.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// Write has write fill a temporary file, and renames that to path if all went well.
func Write(path string, write func(io.Writer) error) error {
	return Replace(path, func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 1<<20)
		if err := write(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// Replace is Write for a writer that needs the temporary file itself, to seek in it or to pass on its name.
func Replace(path string, write func(*os.File) error) error {
	return explain(path, replace(path, write, renameio.WithPermissions(0o666), renameio.WithExistingPermissions()))
}

// Private is Replace for a secret: at no time can anybody but the owner open the file.
func Private(path string, write func(*os.File) error) error {
	return explain(path, replace(path, write, renameio.WithPermissions(0o600)))
}

func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	// The temporary file's name would only confuse.
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("%s: cannot be written: %w; choose another place", path, errno)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func replace(path string, write func(*os.File) error, permissions ...renameio.Option) error {
	if stat, err := os.Stat(path); err == nil && !stat.Mode().IsRegular() {
		return errors.New("it is not an ordinary file; choose another name")
	}
	pending, err := renameio.NewPendingFile(path, append(permissions, renameio.WithTempDir(filepath.Dir(path)))...)
	if err != nil {
		return err
	}
	defer pending.Cleanup() //nolint:errcheck // the error that led here is the one to report
	if err := write(pending.File); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

// PNG writes a picture.
func PNG(path string, picture image.Image) error {
	return Write(path, func(w io.Writer) error { return png.Encode(w, picture) })
}

// NotAnInput fails if path is one of the inputs under any name.
func NotAnInput(path string, inputs ...string) error {
	existing, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // what is not there is no input
	}
	for _, input := range inputs {
		if stat, err := os.Stat(input); err == nil && os.SameFile(existing, stat) {
			return fmt.Errorf("%s: it is an input; choose another name for the output", path)
		}
	}
	return nil
}
