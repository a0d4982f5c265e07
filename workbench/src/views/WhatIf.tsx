import { useSignal } from "@preact/signals";
import { hitch, levers } from "../case/results";
import { changeTrial, choice, NO_TRIAL } from "../case/state";
import type { Dial, Item, Option } from "../python/protocol";
import { own, Slider } from "./Slider";

const MOST_SHOWN = 150;

function Picker(props: {
  id: string;
  label: string;
  value: string;
  options: Option[];
  pick: (value: string) => void;
}) {
  return (
    <div class="field choice">
      <label for={props.id}>{props.label}</label>
      <select
        id={props.id}
        value={props.value}
        onChange={({ currentTarget }) => props.pick(currentTarget.value)}
      >
        {props.options.map(([written, shown]) => (
          <option key={written} value={written}>
            {shown}
          </option>
        ))}
      </select>
    </div>
  );
}

function Standpoint({ versions, moments }: { versions: Option[]; moments: Option[] }) {
  const { version, at, settings } = choice.value;
  const change = (part: Partial<typeof choice.value>) => {
    choice.value = { ...choice.value, ...part };
  };
  return (
    <div class="fields">
      {versions.length > 0 && (
        <Picker
          id="version"
          label="Whose version?"
          value={versions.find(([name]) => name.toLowerCase() === version.toLowerCase())?.[0] ?? ""}
          options={[["", "The case as it is written"], ...versions]}
          pick={(name) => change({ version: name })}
        />
      )}
      {moments.length > 0 && (
        <Picker
          id="moment"
          label="At what moment?"
          value={at}
          options={moments}
          pick={(text) => change({ at: text })}
        />
      )}
      {settings.length > 0 && (
        <p class="remark">
          The report was made with these set from outside its case: {settings.join("; ")}.{" "}
          <button type="button" class="quiet" onClick={() => change({ settings: [], trial: NO_TRIAL })}>
            Take the case without them
          </button>
        </p>
      )}
    </div>
  );
}

function Evidence({ item }: { item: Item }) {
  const { left_out, answers } = choice.value.trial;
  const [isIn, claim] = [!left_out.includes(item.label), own(answers, item.label) ?? item.claim];
  const others = Object.entries(answers).filter(([label]) => label !== item.label);
  return (
    <li class={`${isIn ? "" : "left-out"} ${isIn && claim === item.claim ? "" : "moved"}`}>
      <label class="tick">
        <input
          type="checkbox"
          checked={isIn}
          onChange={() =>
            changeTrial({
              left_out: isIn ? [...left_out, item.label] : left_out.filter((each) => each !== item.label),
            })
          }
        />
        <span>
          {item.title} {item.about && <small>{item.about}</small>}
        </span>
      </label>
      {item.answers.length > 0 && (
        <select
          aria-label={`The answer of ${item.title}${item.about && `, on: ${item.about}`}`}
          value={claim}
          disabled={!isIn}
          onChange={({ currentTarget: { value } }) =>
            changeTrial({
              answers: Object.fromEntries(value === item.claim ? others : [...others, [item.label, value]]),
            })
          }
        >
          {item.answers.map(([written, shown]) => (
            <option key={written} value={written}>
              {shown}
            </option>
          ))}
        </select>
      )}
    </li>
  );
}

function Numbers({ dials }: { dials: Dial[] }) {
  return dials.map((dial, index) => (
    <div key={dial.name}>
      {dial.group !== dials[index - 1]?.group && <h3>{dial.group}</h3>}
      <Slider dial={dial} />
    </div>
  ));
}

export function WhatIf() {
  const words = useSignal("");
  if (!levers.value) {
    return <p class="waiting">{hitch.value ? "This needs a case that has an answer." : "One moment…"}</p>;
  }
  const { versions, moments, items, known, dials } = levers.value;
  const isWanted = (...texts: string[]) =>
    texts.join(" ").toLowerCase().includes(words.value.trim().toLowerCase());
  const shownItems = items.filter(({ title, about, label }) => isWanted(title, about, label));
  const shownDials = dials.filter(({ title, group, name }) => isWanted(title, group, name));
  return (
    <div class="what-if scrolling">
      <p class="purpose">Nothing here changes the case, unless you keep the trial as a version.</p>
      <Standpoint versions={versions} moments={moments} />
      {Math.max(items.length, dials.length) > MOST_SHOWN / 5 && (
        <div class="field pending">
          <label for="narrow">Show only what mentions</label>
          <input
            id="narrow"
            type="search"
            autocomplete="off"
            spellcheck={false}
            onInput={({ currentTarget }) => {
              words.value = currentTarget.value;
            }}
          />
        </div>
      )}
      {Math.max(shownItems.length, shownDials.length) > MOST_SHOWN && (
        <p class="purpose">The first {MOST_SHOWN} of each list are shown. Search for the others.</p>
      )}
      <h2>The evidence</h2>
      <p class="purpose">
        {items.length ? "Untick an item to leave it out, or change its answer." : "There is none yet."}
      </p>
      <ul class="evidence">
        {shownItems.slice(0, MOST_SHOWN).map((item) => (
          <Evidence key={item.label} item={item} />
        ))}
      </ul>
      {known.length > 0 && <p class="purpose">Agreed background, which stays in: {known.join("; ")}.</p>}
      <h2>The numbers</h2>
      <p class="purpose legend">
        <span>
          <i class="written" /> as written
        </span>
        <span>
          <i class="stated" /> stated range
        </span>
        <span>
          <i class="tipping" /> tipping point
        </span>
      </p>
      <Numbers dials={shownDials.slice(0, MOST_SHOWN)} />
    </div>
  );
}
