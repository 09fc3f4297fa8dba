package io.millrace.internal.kernel;

import io.millrace.schema.ElementType;
import java.util.Arrays;
import org.agrona.DirectBuffer;

/** Converts interleaved channels into a plane for each: HWC to CHW. For one thread. */
public final class Transposer {
    private static final int TILE_BYTES = 16 << 10;

    private final int elementBytes;
    private final Converter converter;
    private final Arithmetic[] channels;
    private final int tileCells;

    public Transposer(ElementType from, ElementType to, Arithmetic arithmetic, int planes) {
        elementBytes = from.bytes();
        converter = new Converter(from, to, arithmetic);
        channels = new Arithmetic[planes];
        Arrays.setAll(channels, channel -> arithmetic.channel(channel, planes));
        tileCells = Math.max(1, Math.min(Converter.TILE, TILE_BYTES / elementBytes / planes));
    }

    /**
     * Converts some cells, each with an element for every plane, of the value that starts at an offset.
     *
     * @param stride the elements from one plane to the next
     * @return the first of the value's elements that does not fit, or {@link Converter#ALL_FIT}
     */
    public int copy(DirectBuffer value, int offset, int firstCell, int cells, Destination out, int index, int stride) {
        int planes = channels.length;
        for (int done = 0; done < cells; done += tileCells) {
            int count = Math.min(tileCells, cells - done);
            int first = firstCell + done;
            int at = offset + first * planes * elementBytes;
            if (planes == 1) {
                converter.load(0, value, at, count);
            } else {
                converter.loadInterleaved(value, at, count * planes);
            }
            for (int channel = 0; channel < planes; channel++) {
                if (planes > 1) {
                    converter.loadChannel(channel, planes, count);
                }
                int misfit = converter.convert(count, channels[channel], first);
                if (misfit != Converter.ALL_FIT) {
                    return (first + misfit) * planes + channel;
                }
                converter.store(0, count, out, index + channel * stride + done);
            }
        }
        return Converter.ALL_FIT;
    }
}
