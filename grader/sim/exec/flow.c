/* A kernel's control flow: its segments, its loops, and the order in which split lanes should run.
 */
#include "sim/exec/kernel.h"

/* What a depth-first search learns of a segment. */
typedef struct {
    uint32_t entered, left; /* when; 0 for not yet */
    uint32_t successors_seen;
    uint32_t waiting_for; /* forward edges into it from segments that have no rank yet */
    GSList *predecessors;
} Node;

bool flow_ends_segment(const Instruction *instruction)
{
    OpFamily family = opcode_family(instruction->opcode);

    return family == FAMILY_CONTROL || family == FAMILY_WARP;
}

static bool falls_through(const Instruction *last)
{
    Opcode opcode = last->opcode;

    return last->guard.kind || (opcode != OP_BRA && opcode != OP_BRX && opcode != OP_RET &&
                                opcode != OP_EXIT && opcode != OP_TRAP);
}

uint32_t flow_successor(const Kernel *kernel, const Segment *segment, uint32_t index)
{
    const Instruction *last = code_instruction(kernel->code, segment->last);

    if (segment->next != NO_INDEX && index-- == 0)
        return segment->next;
    if (last->opcode == OP_BRX && index < last->list_count)
        return kernel->segment_of[code_list_item(kernel->code, last, index)];
    return index == 0 ? segment->taken : NO_INDEX;
}

static void cut_into_segments(Kernel *kernel)
{
    g_autofree bool *starts = g_new0(bool, kernel->step_count + 1);

    starts[0] = true;
    for (uint32_t i = 0; i < kernel->step_count; i++) {
        const Instruction *instruction = code_instruction(kernel->code, i);

        starts[i + 1] |= flow_ends_segment(instruction);
        if (instruction->opcode == OP_BRA)
            starts[instruction->target] = true;
        for (uint32_t k = 0; instruction->opcode == OP_BRX && k < instruction->list_count; k++)
            starts[code_list_item(kernel->code, instruction, k)] = true;
    }

    GArray *segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    kernel->segment_of = g_new(uint32_t, kernel->step_count);
    for (uint32_t i = 0, first = 0; i < kernel->step_count; i++) {
        kernel->segment_of[i] = segments->len;
        if (!starts[i + 1])
            continue;
        Segment segment = {.first = first, .last = i, .loop = NO_INDEX, .latch = NO_INDEX};
        g_array_append_val(segments, segment);
        first = i + 1;
    }
    kernel->segment_count = segments->len;
    kernel->segments = (Segment *)g_array_free(segments, FALSE);
}

static void join_segments(Kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->segment_count; i++) {
        Segment *segment = &kernel->segments[i];
        const Instruction *last = code_instruction(kernel->code, segment->last);

        segment->next = falls_through(last) ? i + 1 : NO_INDEX;
        segment->taken = last->opcode == OP_BRA ? kernel->segment_of[last->target] : NO_INDEX;
    }
}

/* Appends the segments to `order` as it first meets them. */
static void search(Kernel *kernel, Node *nodes, uint32_t root, GArray *order)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    g_array_append_val(path, root);
    while (path->len > 0) {
        uint32_t here = g_array_index(path, uint32_t, path->len - 1);

        if (!nodes[here].entered)
            nodes[here].entered = g_array_append_val(order, here)->len;

        uint32_t to =
            flow_successor(kernel, &kernel->segments[here], nodes[here].successors_seen++);
        if (to == NO_INDEX) {
            nodes[here].left = order->len;
            g_array_set_size(path, path->len - 1);
            continue;
        }
        nodes[to].predecessors = g_slist_prepend(nodes[to].predecessors, GUINT_TO_POINTER(here));
        if (nodes[to].entered && !nodes[to].left)
            kernel->segments[to].latch = kernel->segments[here].last;
        else
            nodes[to].waiting_for++;
        if (!nodes[to].entered)
            g_array_append_val(path, to);
    }
}

static bool is_under(const Node *node, const Node *ancestor)
{
    return node->entered >= ancestor->entered && node->entered <= ancestor->left;
}

/* A loop is what lies under its head in the search and leads back to it. */
static void mark_loop(Kernel *kernel, const Node *nodes, uint32_t head)
{
    g_autoptr(GArray) work = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    g_array_append_val(work, head);
    while (work->len > 0) {
        uint32_t here = g_array_index(work, uint32_t, work->len - 1);

        g_array_set_size(work, work->len - 1);
        if (kernel->segments[here].loop == head || !is_under(&nodes[here], &nodes[head]))
            continue;
        kernel->segments[here].loop = head;
        kernel->segments[here].loop_depth++;
        for (const GSList *from = nodes[here].predecessors; from; from = from->next)
            g_array_append_vals(work, &(uint32_t){GPOINTER_TO_UINT(from->data)}, 1);
    }
}

/* The ready segment that is deepest in a loop already begun, and of those the earliest. */
static uint32_t take_most_urgent(const Kernel *kernel, GArray *ready)
{
    guint best = 0;
    int64_t best_key = INT64_MIN;

    for (guint i = 0; i < ready->len; i++) {
        uint32_t index = g_array_index(ready, uint32_t, i);
        const Segment *segment = &kernel->segments[index];
        int64_t key = ((int64_t)(segment->loop_depth - (segment->loop == index)) << 32) - index;

        if (key > best_key) {
            best = i;
            best_key = key;
        }
    }

    uint32_t taken = g_array_index(ready, uint32_t, best);
    g_array_remove_index_fast(ready, best);
    return taken;
}

/* Ranks every segment after all that lead to it, and a loop's exits after its whole body. Running
 * the lowest rank first then makes lanes wait for each other wherever their paths join. */
static void rank_from(Kernel *kernel, Node *nodes, uint32_t root, uint32_t *rank)
{
    g_autoptr(GArray) ready = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    g_array_append_val(ready, root);
    while (ready->len > 0) {
        uint32_t here = take_most_urgent(kernel, ready);

        kernel->segments[here].rank = ++*rank;
        for (uint32_t k = 0, to;
             (to = flow_successor(kernel, &kernel->segments[here], k)) != NO_INDEX; k++)
            if (!kernel->segments[to].rank && --nodes[to].waiting_for == 0)
                g_array_append_val(ready, to);
    }
}

void flow_build(Kernel *kernel)
{
    cut_into_segments(kernel);
    join_segments(kernel);

    g_autofree Node *nodes = g_new0(Node, kernel->segment_count);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t rank = 0;

    for (guint f = 0; f < kernel->code->functions->len; f++) {
        uint32_t root = kernel->segment_of[code_function(kernel->code, f)->first];
        guint first = order->len;

        search(kernel, nodes, root, order);
        for (guint i = first; i < order->len; i++) /* outer loops come before inner ones */
            if (kernel->segments[g_array_index(order, uint32_t, i)].latch != NO_INDEX)
                mark_loop(kernel, nodes, g_array_index(order, uint32_t, i));
        rank_from(kernel, nodes, root, &rank);
    }
    for (uint32_t i = 0; i < kernel->segment_count; i++)
        g_slist_free(nodes[i].predecessors);
}

static void spread(const Kernel *kernel, bool *marked, bool forward)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < kernel->segment_count; i++) {
            uint32_t from = forward ? i : kernel->segment_count - 1 - i;

            for (uint32_t k = 0, to;
                 (to = flow_successor(kernel, &kernel->segments[from], k)) != NO_INDEX; k++) {
                if (marked[from] == marked[to] || marked[from] != forward)
                    continue;
                marked[from] = marked[to] = changed = true;
            }
        }
    }
}

void flow_spread_forward(const Kernel *kernel, bool *marked)
{
    spread(kernel, marked, true);
}

void flow_spread_back(const Kernel *kernel, bool *marked)
{
    spread(kernel, marked, false);
}
