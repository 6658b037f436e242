package parquet

import (
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/s2"
)

// quickLevel asks for Snappy's usual effort. The Arrow library knows no levels, and takes twice as long for little gain.
const quickLevel = 1

type quickSnappy struct{ fullCodec }

type fullCodec interface {
	compress.ErrorCodec
	compress.StreamingCodec
}

func init() {
	usual, _ := compress.GetCodec(compress.Codecs.Snappy)
	if full, ok := usual.(fullCodec); ok {
		compress.RegisterCodec(compress.Codecs.Snappy, quickSnappy{full})
	}
}

func (c quickSnappy) EncodeLevel(dst, src []byte, level int) []byte {
	if level == quickLevel {
		return s2.EncodeSnappy(dst, src)
	}
	return c.fullCodec.EncodeLevel(dst, src, level)
}
