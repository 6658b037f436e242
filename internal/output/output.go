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
	"golang.org/x/sys/unix"
)

// Write has write fill a temporary file, and renames that to path if all went well.
func Write(path string, write func(io.Writer) error) error {
	return Replace(path, func(file *os.File) error {
		buffered := bufio.NewWriterSize(&eagerFile{file: file}, 1<<20)
		if err := write(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// eagerFile has the disk begin on a large file while the rest is made, so that little is left for the final sync.
type eagerFile struct {
	file    *os.File
	waiting int
}

func (f *eagerFile) Write(p []byte) (int, error) {
	if f.waiting += len(p); f.waiting > 32<<20 {
		f.waiting = 0
		_ = unix.SyncFileRange(int(f.file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // the final sync reports any failure
	}
	return f.file.Write(p)
}

// Replace is Write for a writer that needs the temporary file itself, to seek in it or to pass on its name.
func Replace(path string, write func(*os.File) error) error {
	target := path
	if linked, err := filepath.EvalSymlinks(path); err == nil { // the link stays one
		target = linked
	}
	return explain(path, replace(target, write, renameio.WithPermissions(0o666), renameio.WithExistingPermissions()))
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

// writable also minds a file's own protection, which renaming would pass over.
func writable(path string) error {
	stat, err := os.Stat(path)
	if err != nil {
		return unix.Access(filepath.Dir(path)+"/", unix.W_OK)
	} else if !stat.Mode().IsRegular() {
		return errors.New("it is not an ordinary file; choose another name")
	}
	return unix.Access(path, unix.W_OK)
}

func replace(path string, write func(*os.File) error, permissions ...renameio.Option) error {
	if err := writable(path); err != nil {
		return err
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
	return Write(path, func(w io.Writer) error { return EncodePNG(w, picture) })
}

// EncodePNG favours speed: files are up to a quarter larger than by default, and take about half the time.
func EncodePNG(w io.Writer, picture image.Image) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}

// Check fails, before any work is done for it, if path cannot be written or is one of the inputs under any name.
func Check(path string, inputs ...string) error {
	existing, _ := os.Stat(path) // what is not there is the same as no input
	for _, input := range inputs {
		if stat, err := os.Stat(input); err == nil && os.SameFile(existing, stat) {
			return fmt.Errorf("%s: it is an input; choose another name for the output", path)
		}
	}
	return explain(path, writable(path))
}
