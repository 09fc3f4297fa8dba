"""The photo workloads and their peers, each on two cores. A turn is one pass over all the images.

photos.py make FOLDER KIND                   JPEGs like ImageNet's (KIND small) or a camera's (large)
photos.py ffcv|torchvision FOLDER SIZE       decode, random resized crop, flip, normalize; float32 in CHW order
photos.py pillow FOLDER                      decode
photos.py numba FILE.npy                     raw 32 x 32: random crop with padding, flip, normalize; float32 in CHW order

The JPEGs are cut from Debian's mate-backgrounds. The peers need numba, tbb, pillow, py-opencv and torchvision.
"""
import math
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
from PIL import Image

from turns import serve, timed

BATCH = 128
MEAN, DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
TABLE = (np.arange(256, dtype=np.float32) / 255 - MEAN[:, None]) / DEVIATION[:, None]


def make(folder, kind):
    """Small files have about 500 by 375 pixels and 120 KB, three in four without chroma subsampling."""
    rng = np.random.default_rng(0)
    scenes = [Image.open(path).convert("RGB") for path in sorted(Path("/usr/share/backgrounds/mate/nature").glob("*.jpg"))]
    if not scenes:
        sys.exit("install mate-backgrounds first")
    small = kind == "small"
    for number in range(1536 if small else 256):
        scene = scenes[number % len(scenes)]
        size = [(500, 375), (500, 333), (375, 500), (640, 480), (333, 250)][rng.choice(5, p=[0.45, 0.2, 0.2, 0.1, 0.05])]
        zoom = rng.uniform(1.2, min(scene.width / size[0], scene.height / size[1]))
        left, top = rng.uniform(0, scene.width - size[0] * zoom), rng.uniform(0, scene.height - size[1] * zoom)
        box = (left, top, left + size[0] * zoom, top + size[1] * zoom)
        pixels = np.asarray(scene.resize(size, box=box) if small else scene.resize((2560, 1920)))
        grain = rng.standard_normal((*pixels.shape[:2], 1), np.float32) * (rng.uniform(2, 12) if small else rng.uniform(1, 5))
        path = folder / f"class{number % 10}" / f"{number:06}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        photo = Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8))
        photo.save(path, quality=96 if small else 92, subsampling=0 if small and number % 4 else 2)


def crop_box(width, height):
    for _ in range(10):
        area, ratio = width * height * random.uniform(0.08, 1), math.exp(random.uniform(math.log(3 / 4), math.log(4 / 3)))
        w, h = round(math.sqrt(area * ratio)), round(math.sqrt(area / ratio))
        if 0 < w <= width and 0 < h <= height:
            return random.randint(0, width - w), random.randint(0, height - h), w, h
    side = min(width, height)
    return (width - side) // 2, (height - side) // 2, side, side


@numba.njit(nogil=True)
def finish(pixels, table, flip, out):
    size = len(pixels)
    for channel in range(3):
        for y in range(size):
            for x in range(size):
                out[channel, y, x] = table[channel, pixels[y, size - 1 - x if flip else x, channel]]


def ffcv(folder, size):
    """FFCV's steps, on files held in memory: a whole decode by libjpeg-turbo, OpenCV's area filter, a compiled finish."""
    import cv2

    cv2.setNumThreads(0)
    size = int(size)
    files = [np.fromfile(path, np.uint8) for path in folder.glob("*/*")]
    random.shuffle(files)
    buffers = [np.empty((BATCH, 3, size, size), np.float32) for _ in range(2)]

    def work(share, out):
        for number, data in enumerate(share):
            pixels = cv2.imdecode(data, cv2.IMREAD_COLOR_RGB)
            x, y, w, h = crop_box(pixels.shape[1], pixels.shape[0])
            resized = cv2.resize(pixels[y:y + h, x:x + w], (size, size), interpolation=cv2.INTER_AREA)
            finish(resized, TABLE, random.random() < 0.5, out[number % BATCH])
        return len(share)

    pool = ThreadPoolExecutor(2)
    return lambda: sum(pool.map(work, [files[::2], files[1::2]], buffers))


def torchvision(folder, size):
    """PyTorch's usual ImageNet pipeline, with two workers that stay."""
    import torch
    from torchvision import datasets, transforms

    steps = [transforms.RandomResizedCrop(int(size)), transforms.RandomHorizontalFlip(), transforms.ToTensor(),
             transforms.Normalize(MEAN, DEVIATION)]
    loader = torch.utils.data.DataLoader(datasets.ImageFolder(folder, transforms.Compose(steps)), BATCH, shuffle=True,
                                         num_workers=2, persistent_workers=True)
    return lambda: sum(len(labels) for _, labels in loader)


def pillow(folder):
    pool = ThreadPoolExecutor(2)
    return lambda: sum(1 for _ in pool.map(lambda path: Image.open(path).load() is None, folder.glob("*/*")))


@numba.njit(parallel=True)
def augment(images, index, draws, table, out):
    for i in numba.prange(len(index)):
        image, top, left, flip = images[index[i]], draws[i] % 9 - 4, draws[i] // 9 % 9 - 4, draws[i] // 81
        first, end = max(0, -left), min(32, 32 - left)
        for channel in range(3):
            levels = table[channel]
            for y in range(32):
                row = out[i, channel, y]
                row[:] = levels[0]
                if 0 <= y + top < 32:
                    stored = image[y + top]
                    if flip:
                        for x in range(first, end):
                            row[31 - x] = levels[stored[x + left, channel]]
                    else:
                        for x in range(first, end):
                            row[x] = levels[stored[x + left, channel]]


def numba_kernel(path):
    images = np.asarray(np.load(path, mmap_mode="r")).reshape(-1, 32, 32, 3)
    out, rng = np.empty((256, 3, 32, 32), np.float32), np.random.default_rng(0)

    def epoch():
        order, draws = rng.permutation(len(images)), rng.integers(0, 2 * 81, len(images))
        for at in range(0, len(order), len(out)):
            augment(images, order[at:at + len(out)], draws[at:], TABLE, out)
        return len(order)

    return epoch


if __name__ == "__main__":
    action, place, *rest = sys.argv[1:]
    if action == "make":
        make(Path(place), *rest)
    else:
        serve(timed({"ffcv": ffcv, "torchvision": torchvision, "pillow": pillow, "numba": numba_kernel}[action](Path(place), *rest)))
