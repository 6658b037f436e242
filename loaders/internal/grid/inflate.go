package grid

import (
	"context"
	"io"
	"os"
	"sync"

	"github.com/ebitengine/purego"

	"vitrine/engine/data"
	"vitrine/internal/memory"
	"vitrine/internal/progress"
	"vitrine/loaders"
)

// The wrappers of a deflate stream.
const (
	Gzip = "gzip"
	Zlib = "zlib"
)

// libdeflate unpacks a whole stream some three times as fast as a streaming decoder.
// It is loaded at run time, so that a cluster's nodes need not have it.
type libdeflate struct {
	create     func() uintptr
	free       func(decompressor uintptr)
	decompress map[string]func(decompressor uintptr, in []byte, inSize int, out []byte, outSize int, actualSize *int) int32
}

var loadLibdeflate = sync.OnceValue(func() *libdeflate {
	library, err := purego.Dlopen("libdeflate.so.0", purego.RTLD_NOW)
	if err != nil {
		return nil
	}
	l := &libdeflate{decompress: map[string]func(uintptr, []byte, int, []byte, int, *int) int32{}}
	purego.RegisterLibFunc(&l.create, library, "libdeflate_alloc_decompressor")
	purego.RegisterLibFunc(&l.free, library, "libdeflate_free_decompressor")
	for _, wrapper := range []string{Gzip, Zlib} {
		decompress := l.decompress[wrapper]
		purego.RegisterLibFunc(&decompress, library, "libdeflate_"+wrapper+"_decompress")
		l.decompress[wrapper] = decompress
	}
	return l
})

// inflateWhole reads one sound stream, from start on, that ends with the samples after skip bytes.
// For anything else it returns nil, and leaves the streaming decoder to read it or to say what is wrong.
func inflateWhole(ctx context.Context, src *loaders.Source, wrapper string, start, skip int64, layout Layout) *data.Volume {
	const alignment, greatestRatio = 16, 1032
	size, err := layout.Size()
	library, stored := loadLibdeflate(), src.Size-start
	if err != nil || library == nil || stored < 1 || skip < 0 || skip > size || (skip+size)/greatestRatio > stored || layout.checkMemory(skip+stored) != nil {
		return nil
	}
	file, err := os.Open(src.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	packed := memory.Allocate(stored)
	if _, err := io.ReadFull(progress.Reader(progress.Span(ctx, 0, 0.2), io.NewSectionReader(file, start, stored), stored), packed); err != nil {
		return nil
	}
	lead := -skip & (alignment - 1)
	content, sound := memory.Allocate(lead + skip + size)[lead:], make(chan bool, 1)
	go func() { // the call cannot be stopped, but it can be left behind
		decompressor := library.create()
		defer library.free(decompressor)
		sound <- library.decompress[wrapper](decompressor, packed, len(packed), content, len(content), nil) == 0
	}()
	select {
	case ok := <-sound:
		if ok {
			v, _ := layout.finish(ctx, content[skip:]) // nil if cancelled
			return v
		}
	case <-ctx.Done():
	}
	return nil
}
