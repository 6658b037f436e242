package tiff

/*
#cgo LDFLAGS: -ltiff
#include <stdlib.h>
#include <tiffio.h>

// TIFFGetField is variadic, which cgo cannot call.
static uint32_t getLong(TIFF *t, uint32_t tag) { uint32_t v = 0; TIFFGetFieldDefaulted(t, tag, &v); return v; }
static uint16_t getShort(TIFF *t, uint32_t tag) { uint16_t v = 0; TIFFGetFieldDefaulted(t, tag, &v); return v; }
static float getFloat(TIFF *t, uint32_t tag) { float v = 0; TIFFGetField(t, tag, &v); return v; }
static const char *getText(TIFF *t, uint32_t tag) { const char *v = ""; TIFFGetField(t, tag, &v); return v; }
static void decodeToRGB(TIFF *t) {
	if (getShort(t, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) TIFFSetField(t, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}
static void silence(void) { TIFFSetErrorHandler(NULL); TIFFSetWarningHandler(NULL); }
*/
import "C"

import (
	"errors"
	"unsafe"

	"vitrine/internal/memory"
)

func init() { C.silence() }

var errDamaged = errors.New("it is damaged or cut short, or its compression is unknown; copy or export it again")

// handle is an open file, at one of its pages. One goroutine uses it at a time.
type handle struct{ tiff *C.TIFF }

func open(path string) (handle, error) {
	name, mode := C.CString(path), C.CString("rm") // not mapped: a file that shrinks would crash the program
	defer C.free(unsafe.Pointer(name))
	defer C.free(unsafe.Pointer(mode))
	if h := (handle{C.TIFFOpen(name, mode)}); h.tiff != nil {
		return h, nil
	}
	return handle{}, errDamaged
}

func (h handle) close() { C.TIFFClose(h.tiff) }

// shape is what the pages of one stack share.
type shape struct {
	width, height, components, bits int
	format                          int // 1 unsigned, 2 signed, 3 real
}

func (h handle) long(tag C.uint32_t) int  { return int(C.getLong(h.tiff, tag)) }
func (h handle) short(tag C.uint32_t) int { return int(C.getShort(h.tiff, tag)) }

func (h handle) shape() shape {
	return shape{h.long(C.TIFFTAG_IMAGEWIDTH), h.long(C.TIFFTAG_IMAGELENGTH), h.short(C.TIFFTAG_SAMPLESPERPIXEL), h.short(C.TIFFTAG_BITSPERSAMPLE), h.short(C.TIFFTAG_SAMPLEFORMAT)}
}

func (h handle) description() string {
	return C.GoString(C.getText(h.tiff, C.TIFFTAG_IMAGEDESCRIPTION))
}

// resolution returns the pixels to a unit along x and y, and whether that unit is the centimetre.
func (h handle) resolution() (x, y float64, metric bool) {
	return float64(C.getFloat(h.tiff, C.TIFFTAG_XRESOLUTION)), float64(C.getFloat(h.tiff, C.TIFFTAG_YRESOLUTION)), h.short(C.TIFFTAG_RESOLUTIONUNIT) == C.RESUNIT_CENTIMETER
}

func (h handle) offset() uint64       { return uint64(C.TIFFCurrentDirOffset(h.tiff)) }
func (h handle) isLast() bool         { return C.TIFFLastDirectory(h.tiff) != 0 }
func (h handle) next() bool           { return C.TIFFReadDirectory(h.tiff) != 0 }
func (h handle) isThumbnail() bool    { return h.long(C.TIFFTAG_SUBFILETYPE)&C.FILETYPE_REDUCEDIMAGE != 0 }
func (h handle) isCompressed() bool   { return h.short(C.TIFFTAG_COMPRESSION) != C.COMPRESSION_NONE }
func (h handle) isDeep() bool         { return h.long(C.TIFFTAG_IMAGEDEPTH) > 1 }
func (h handle) isBigEndian() bool    { return C.TIFFIsBigEndian(h.tiff) != 0 }
func (h handle) firstSampleAt() int64 { return int64(C.TIFFGetStrileOffset(h.tiff, 0)) }

// toFirstPicture goes past the thumbnails that a file starts with. If it has nothing else, they are its pictures.
func (h handle) toFirstPicture() (ok bool) {
	for h.isThumbnail() {
		if h.isLast() {
			return C.TIFFSetDirectory(h.tiff, 0) != 0
		} else if !h.next() {
			return false
		}
	}
	return true
}

// isSparse reports whether the writer left a tile out, as it holds only zeros.
func (h handle) isSparse(tile C.uint32_t) bool {
	var failed C.int
	return C.TIFFGetStrileOffsetWithErr(h.tiff, tile, &failed) == 0 && failed == 0 && C.TIFFGetStrileByteCount(h.tiff, tile) == 0
}

// plainAt returns where the page lies if it is stored in one run, just as the volume holds it, and otherwise 0.
func (h handle) plainAt(s shape) int64 {
	if h.isCompressed() || C.TIFFIsTiled(h.tiff) != 0 || s.components != 1 || s.bits != 8*s.sampleSize() ||
		h.short(C.TIFFTAG_FILLORDER) != C.FILLORDER_MSB2LSB {
		return 0
	}
	start, rows, rowBytes := h.firstSampleAt(), max(h.long(C.TIFFTAG_ROWSPERSTRIP), 1), s.width*s.sampleSize()
	for y, strip := 0, C.uint32_t(0); y < s.height; y, strip = y+rows, strip+1 {
		if int64(C.TIFFGetStrileOffset(h.tiff, strip)) != start+int64(y*rowBytes) || int(C.TIFFGetStrileByteCount(h.tiff, strip)) < min(rows, s.height-y)*rowBytes {
			return 0
		}
	}
	return max(start, 0)
}

// read decodes the page at an offset into pixels, with its components side by side and each sample in whole bytes.
func (h handle) read(offset uint64, s shape, pixels []byte) error {
	sound := true
	if h.offset() != offset && !h.isLast() {
		sound = h.next() // it is usually the one, and libtiff goes through all pages to find any other
	}
	if (!sound || h.offset() != offset) && C.TIFFSetSubDirectory(h.tiff, C.uint64_t(offset)) == 0 || h.shape() != s {
		return errors.New("its pages differ in size or in their kind of samples, or one is damaged")
	}
	C.decodeToRGB(h.tiff)
	b := block{shape: s, width: s.width, height: min(h.long(C.TIFFTAG_ROWSPERSTRIP), s.height), components: s.components}
	tiled := C.TIFFIsTiled(h.tiff) != 0
	if tiled {
		b.width, b.height = h.long(C.TIFFTAG_TILEWIDTH), h.long(C.TIFFTAG_TILELENGTH)
	}
	if h.short(C.TIFFTAG_PLANARCONFIG) == C.PLANARCONFIG_SEPARATE {
		b.components = 1
	}
	const mostTileSamples = 1 << 28
	if b.width < 1 || b.height < 1 || tiled && float64(b.width)*float64(b.height) > mostTileSamples {
		return errDamaged
	}
	if err := memory.Check(float64(b.rowBytes()) * float64(b.height)); tiled && err != nil {
		return err
	}
	var scratch []byte
	index := C.uint32_t(0)
	for b.component = 0; b.component < s.components; b.component += b.components {
		for b.y = 0; b.y < s.height; b.y += b.height {
			for b.x = 0; b.x < s.width; b.x, index = b.x+b.width, index+1 {
				if tiled && h.isSparse(index) {
					continue
				}
				into, direct := b.target(pixels, tiled, &scratch)
				buffer, size := unsafe.Pointer(&into[0]), C.tmsize_t(len(into))
				if tiled && C.TIFFReadEncodedTile(h.tiff, index, buffer, size) != size || !tiled && C.TIFFReadEncodedStrip(h.tiff, index, buffer, size) != size {
					return errDamaged
				} else if !direct {
					b.scatter(pixels, into)
				}
			}
		}
	}
	return nil
}
