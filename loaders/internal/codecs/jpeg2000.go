package codecs

/*
#cgo pkg-config: libopenjp2
#include <openjpeg.h>
#include <string.h>

typedef struct { const char *bytes; size_t size, at; } Source;

static OPJ_SIZE_T readSource(void *into, OPJ_SIZE_T count, void *user) {
	Source *s = user;
	if (s->at >= s->size) return (OPJ_SIZE_T)-1;
	if (count > s->size - s->at) count = s->size - s->at;
	memcpy(into, s->bytes + s->at, count);
	s->at += count;
	return count;
}
static OPJ_OFF_T skipSource(OPJ_OFF_T count, void *user) { ((Source *)user)->at += count; return count; }
static OPJ_BOOL seekSource(OPJ_OFF_T to, void *user) { Source *s = user; s->at = to; return s->at <= s->size; }

// decode returns the picture, or NULL if it is damaged or of another size.
static opj_image_t *decode(const void *bytes, size_t size, int boxed, unsigned width, unsigned height) {
	Source source = {bytes, size, 0};
	opj_stream_t *stream = opj_stream_create(1 << 16, OPJ_TRUE);
	opj_stream_set_read_function(stream, readSource);
	opj_stream_set_skip_function(stream, skipSource);
	opj_stream_set_seek_function(stream, seekSource);
	opj_stream_set_user_data(stream, &source, NULL);
	opj_stream_set_user_data_length(stream, size);
	opj_codec_t *codec = opj_create_decompress(boxed ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K);
	opj_dparameters_t parameters;
	opj_set_default_decoder_parameters(&parameters);
	opj_image_t *image = NULL;
	if (!opj_setup_decoder(codec, &parameters) || !opj_read_header(stream, codec, &image) ||
	    image->x1 - image->x0 != width || image->y1 - image->y0 != height || !opj_decode(codec, stream, image)) {
		opj_image_destroy(image);
		image = NULL;
	}
	opj_destroy_codec(codec);
	opj_stream_destroy(stream);
	return image;
}
*/
import "C"

import "unsafe"

// JPEG2000 fills pixels from a JPEG 2000 code stream or file.
func (p Picture) JPEG2000(pixels, stream []byte) error {
	var boxed C.int
	if len(stream) > 0 && stream[0] == 0 {
		boxed = 1
	}
	image := C.decode(address(stream), C.size_t(len(stream)), boxed, C.uint(p.Width), C.uint(p.Height))
	if image == nil {
		return ErrDamaged
	}
	defer C.opj_image_destroy(image)
	if int(image.numcomps) != p.Components {
		return ErrDamaged
	}
	for i, component := range unsafe.Slice(image.comps, image.numcomps) {
		if component.data == nil || int(component.w) != p.Width || int(component.h) != p.Height {
			return ErrDamaged
		}
		for pixel, value := range unsafe.Slice(component.data, p.Width*p.Height) {
			p.set(pixels, pixel, i, int32(value))
		}
	}
	return nil
}
