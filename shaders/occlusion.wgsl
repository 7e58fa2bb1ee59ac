// Hiding sprites behind walls, floors and ceilings, with no depth buffer. The twin of this file is
// `hidden_rows` in `src/render/reference/paint.rs`.
//
// A sprite has one depth, and so has a wall's run. A flat is nearer than the sprite in the rows that
// lie beyond the flat's edge at that depth. So each run hides a range of rows, and a strip's ranges
// make a mask.

// The rows of a strip, as bits, in which an opaque surface is nearer than a sprite.
struct Hidden {
    rows: u32,
    // These are behind a flat level's ceiling. They are hidden unless it shows the sky there.
    ceiling_rows: u32,
}

// Takes from `open_rows` those in which a sprite is hidden. They are hidden for all behind it too.
fn unhidden_rows(strip: Strip, open_rows: u32, sprite: Span, storey_rows_q3: u32) -> u32 {
    let own_rows = row_bits(strip, clip_rows(strip, sprite.rows)) & open_rows;
    var hidden: Hidden;
    if !HEIGHTS {
        hidden = hidden_in_storey(strip, sprite.depth_q16, storey_rows_q3);
    } else if own_rows != 0 && sprite.depth_q16 > 0 {
        hidden = hidden_by_runs(strip, sprite.depth_q16);
    }
    if !FLATS {
        return open_rows & ~(hidden.rows | hidden.ceiling_rows);
    }

    let ray = column_ray(strip.column);
    var unhidden = open_rows & ~hidden.rows;
    for (var left = own_rows & hidden.ceiling_rows; left != 0; left &= left - 1) {
        let row = firstTrailingBit(left) & 31;
        let point_q16 = point_at(ray, row_at(strip.column, strip.rows.x + row, ONE_Q16).depth_q16);
        let roof = solid_at(list_of(cell_word(point_q16 >> vec2(16)), false) + ROOF_SLOT);
        unhidden ^= u32(unpack(roof.flats).y != SKY) << row;
    }
    return unhidden;
}

// In a flat level, the host has found the sprite's edges with the floor and the ceiling.
fn hidden_in_storey(strip: Strip, depth_q16: u32, storey_rows_q3: u32) -> Hidden {
    let wall = load_header(strip.column, WALL_RECORD);
    let wall_rows = clip_rows(strip, wall.rows);
    let storey_rows = rows_from(strip.column, storey_rows_q3);
    let ceiling_end = clamp(min(wall.links, storey_rows.x), strip.rows.x, strip.rows.y);
    let floor_start = clamp(storey_rows.y, wall_rows.y, strip.rows.y);
    return Hidden(
        select(0, row_bits(strip, wall_rows), wall.distance_q16 < depth_q16) | row_bits(strip, vec2(floor_start, strip.rows.y)),
        row_bits(strip, vec2(strip.rows.x, ceiling_end)),
    );
}

fn hidden_by_runs(strip: Strip, depth_q16: u32) -> Hidden {
    var hidden: Hidden;
    var run = first_run(strip);
    while run != NO_RUN {
        let header = load_header(strip.column, run);
        let rows = clip_rows(strip, header.rows);
        if (header.links & IS_FLAT) == 0 {
            hidden.rows |= select(0, row_bits(strip, rows), header.distance_q16 < depth_q16);
        } else if header.detail != OPEN_SKY {
            let z_q16 = i32(header.distance_q16);
            let is_ceiling = z_q16 > view.eye_z_q16;
            let edge = clamp(edge_row(strip.column, z_q16, depth_q16), rows.x, rows.y);
            let nearer = row_bits(strip, select(vec2(edge, rows.y), vec2(rows.x, edge), is_ceiling));
            if is_ceiling && grid.has_heights == 0 && header.detail == ROOF_SLOT {
                hidden.ceiling_rows |= nearer;
            } else {
                hidden.rows |= nearer;
            }
        }
        run = next_run(strip, header);
    }
    return hidden;
}
