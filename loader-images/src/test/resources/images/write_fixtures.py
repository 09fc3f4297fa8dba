"""Writes images of many kinds with Pillow, and what Pillow and torchvision make of all in kinds/. Run it here."""
import os
import subprocess
import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps
from torchvision import transforms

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
rgb.save("kinds/rgb.bmp")
rgb.quantize(13).save("kinds/palette.gif", transparency=3)
rgb.save("kinds/lzw.tiff", compression="tiff_lzw")
rgb.convert("L").save("kinds/turned.tiff", exif=turned(3))
Image.frombytes("CMYK", rgba.size, rgba.tobytes()).save("kinds/cmyk.tiff")
Image.frombytes("CMYK", rgba.size, rgba.tobytes()).save("kinds/cmyk-jpeg.tiff", compression="jpeg")
Image.fromarray((x * 3000 + y * 700).astype("u2")).save("kinds/predicted16.tiff", compression="tiff_lzw", tiffinfo={317: 2})
rgb.quantize(13).save("kinds/big-palette.tiff", big_tiff=True)
profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
swapped = profile.replace(b"rXYZ", b"....").replace(b"gXYZ", b"rXYZ").replace(b"....", b"gXYZ")
rgb.save("kinds/profile.webp", lossless=True, icc_profile=swapped)
rgb.save("kinds/mixed-sampling.jpg", "PPM")
mixed = subprocess.check_output(["cjpeg", "-sample", "2x2,2x1,1x1", "kinds/mixed-sampling.jpg"])
with open("kinds/mixed-sampling.jpg", "wb") as file:
    file.write(mixed)
rgba.save("kinds/lossless.webp", lossless=True, exif=turned(8))

# Files that are refused.
os.makedirs("refused", exist_ok=True)
rgb.convert("I").save("refused/int32.tiff")
corner = Image.new("RGBA", rgb.size)
corner.paste(rgb.crop((0, 0, 4, 4)))
corner.save("refused/small-frame.webp", save_all=True, append_images=[rgba], lossless=True)

# Photos with sharp edges and noise, where filters differ the most.
os.makedirs("photos/a", exist_ok=True)
for number, (width, height, subsampling, orientation) in enumerate([(131, 97, 2, 1), (90, 141, 0, 1), (150, 75, 1, 6), (21, 18, 2, 7)]):
    y, x = np.mgrid[:height, :width]
    blocks = np.dstack([(x // 9 + y // 7) % 2 * 200, x * 200 // width, (x + y) % 23 * 9])
    photo = Image.fromarray((blocks + np.random.default_rng(number).integers(0, 50, blocks.shape)).astype("u1"))
    photo.save(f"photos/a/{number}.jpg", quality=85, subsampling=subsampling, optimize=True, exif=turned(orientation))

expected = {}
for number in range(4):
    photo = ImageOps.exif_transpose(Image.open(f"photos/a/{number}.jpg"))
    for shorter, side in (32, 28), (13, 16), (110, 21):
        steps = transforms.Compose([transforms.Resize(shorter), transforms.CenterCrop(side)])
        expected[f"photo-{number}-{shorter}-{side}"] = np.array(steps(photo))

# The deciles of each crop's left, top, width and height.
torch.manual_seed(0)
for width, height in (500, 375), (100, 700):
    blank = Image.new("L", (width, height))
    crops = np.array([transforms.RandomResizedCrop.get_params(blank, (0.08, 1), (3 / 4, 4 / 3)) for _ in range(100_000)])
    print(width, height, *(np.quantile(crops[:, axis], np.arange(1, 10) / 10).astype(int) for axis in (1, 0, 3, 2)))

for name in sorted(os.listdir("kinds")):
    image = ImageOps.exif_transpose(Image.open("kinds/" + name))
    if image.mode == "I;16":  # Pillow would clip these rather than scale them.
        image = Image.fromarray((np.array(image) >> 8).astype("u1"))
    for channels, mode, size in (3, "RGB", None), (1, "L", (7, 5)), (4, "RGBA", (6, 17)):
        pixels = image.convert(mode).resize(size or image.size, Image.BILINEAR)
        expected[f"{name}-{channels}"] = np.array(pixels).reshape(pixels.height, pixels.width, channels)
np.savez_compressed("pillow.npz", **expected)
