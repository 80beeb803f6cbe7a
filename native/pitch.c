#include "pitch.h"

#include "dsp.h"

enum {
    SHORTEST_LAG = 7,
    VOICED = 128,      /* of 255 */
    NEARLY_BEST = 224, /* of 256: a shorter period this close to the best one wins */
    FILTER_GAIN = 16
};

/* Band-passes to about 200-1000 Hz and halves the rate. Rumble lies below that band, and a low
 * voice keeps its period in its harmonics. Dividing by the envelope makes soft and loud voices
 * alike, so the correlation fits 32 bits and needs no energy for each lag. */
INLINE void condition(pitch *self, const int16_t *samples) {
    int32_t smooth = self->smooth, smoother = self->smoother;
    int32_t drift = self->drift, envelope = self->envelope;
    copy_samples(self->phases[0], self->phases[0] + PHASE_HOP, PHASE_PAST);
    copy_samples(self->phases[1], self->phases[1] + PHASE_HOP, PHASE_PAST);
    for (int i = PHASE_PAST; i < PHASE_PAST + PHASE_HOP; i++) {
        UNROLL(2)
        for (int phase = 0; phase < 2; phase++, samples += 2) {
            smooth = (smooth + (samples[0] + samples[1]) * FILTER_GAIN) >> 1;
            smoother = (smoother + smooth) >> 1;
            int32_t band = smoother - drift;
            drift += band >> 2;
            envelope += (band < 0 ? -band : band) - (envelope >> 6);
            self->phases[phase][i] = (int16_t)saturate(band * 256 / ((envelope >> 6) + 16), 11);
        }
    }
    self->smooth = smooth, self->smoother = smoother;
    self->drift = drift, self->envelope = envelope;
}

/* The band is narrow enough to sum over every second sample, at half the cost. */
INLINE void correlate(pitch *self) {
    const int16_t *latest = self->phases[1] + PHASE_PAST;
    for (int phase = 0; phase < 2; phase++) {
        for (int back = 0; back < PHASE_PAST; back += 4) {
            int32_t sums[4], *running = self->correlation + 2 * back + phase;
            dot_four_lags(latest, self->phases[!phase] + PHASE_PAST - back, PHASE_HOP, sums);
            UNROLL(4)
            for (int i = 0; i < 4; i++) running[2 * i] = (running[2 * i] >> 1) + sums[i];
        }
    }
}

INLINE void choose_period(const int32_t *correlation, frame *out) {
    int lag = 1;
    while (lag < LAGS - 1 && correlation[lag] > 0) lag++;
    int32_t best = 0, to_beat = correlation[0] >> 3, period_q8 = 0;
    for (lag = lag < SHORTEST_LAG ? SHORTEST_LAG : lag; lag < LAGS - 1; lag++) {
        int32_t here = correlation[lag];
        if (here <= to_beat) continue;
        int32_t rise = here - correlation[lag - 1], fall = here - correlation[lag + 1];
        if (rise <= 0 || fall < 0) continue;
        /* The top of the parabola through the three points. */
        int32_t offset_q8 = (rise - fall) / (((rise + fall) >> 7) + 1);
        best = here + ((rise - fall) >> 10) * offset_q8;
        to_beat = best / NEARLY_BEST * 256;
        period_q8 = lag * 256 + offset_q8;
    }
    out->voicing = (int16_t)clamp(best / ((correlation[0] >> 8) + 1), 0, 255);
    /* 62.5 Hz is a period of 128 samples, or 2^15 in 256ths. */
    if (out->voicing >= VOICED)
        out->pitch = (int16_t)round_shift((15 * 256 - log2_q8((uint32_t)period_q8)) * 48, 8);
}

HOT void pitch_measure(pitch *self, const int16_t *samples, int audible, frame *out) {
    condition(self, samples);
    out->pitch = out->voicing = 0;
    if (audible) {
        correlate(self);
        choose_period(self->correlation, out);
    } else if (self->correlation[0]) {
        for (int lag = 0; lag < LAGS; lag++) self->correlation[lag] = 0;
    }
}
