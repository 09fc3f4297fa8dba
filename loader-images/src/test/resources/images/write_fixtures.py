"""Writes an image of each kind with Pillow, and the pixels that Pillow reads from it. Run it here."""
import os
import numpy as np
from PIL import Image, ImageOps

y, x = np.mgrid[:14, :19]
noise = np.random.default_rng(1).integers(0, 40, (14, 19, 4))
rgba = Image.fromarray((np.dstack([x * 11, y * 16, (x + y) % 4 * 70, x * y % 216]) + noise).astype("u1"))
rgb = rgba.convert("RGB")
os.makedirs("kinds", exist_ok=True)


def turned(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


rgb.save("kinds/rgb.jpg")
rgb.save("kinds/progressive.jpg", progressive=True, subsampling="4:2:2")
rgb.save("kinds/untransformed.jpg", keep_rgb=True)
rgb.save("kinds/broken-profile.jpg", icc_profile=b"not a profile")
rgb.convert("L").save("kinds/grey.jpg")
Image.frombytes("CMYK", rgba.size, rgba.tobytes()).save("kinds/cmyk.jpg")
with open("kinds/cmyk.jpg", "rb") as cmyk, open("kinds/ycck.jpg", "wb") as ycck:
    ycck.write(cmyk.read().replace(b"Adobe\0d\0\0\0\0\0", b"Adobe\0d\0\0\0\0\2"))
rgb.save("kinds/really-png.jpg", "PNG")
rgb.save("kinds/turned.jpg", exif=turned(6))
for orientation in range(2, 9):
    rgb.resize((3, 2)).save(f"kinds/turned{orientation}.png", exif=turned(orientation))
for mode in "RGBA", "L", "LA", "1":
    rgba.convert(mode).save(f"kinds/mode-{mode}.png")
rgb.quantize(13).save("kinds/palette.png")
rgba.quantize(40).save("kinds/palette-alpha.png")
rgb.convert("L").save("kinds/grey-keyed.png", transparency=rgb.convert("L").getpixel((1, 1)))
Image.fromarray((x * 3000 + y * 700).astype("u2")).save("kinds/grey16.png")

expected = {}
for name in sorted(os.listdir("kinds")):
    image = ImageOps.exif_transpose(Image.open("kinds/" + name))
    if image.mode == "I;16":  # Pillow would clip these rather than scale them.
        image = Image.fromarray((np.array(image) >> 8).astype("u1"))
    for channels, mode, size in (3, "RGB", None), (1, "L", (7, 5)), (4, "RGBA", (6, 17)):
        pixels = image.convert(mode).resize(size or image.size, Image.BILINEAR)
        expected[f"{name}-{channels}"] = np.array(pixels).reshape(1, pixels.height, pixels.width, channels)
np.savez_compressed("pillow.npz", **expected)
