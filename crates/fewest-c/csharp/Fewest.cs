// fewest from C#, by P/Invoke. It has the commonest calls; the others of fewest.h are declared in the same way.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Fewest
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Cell
    {
        public int Row;
        public int Col;

        public Cell(int row, int col)
        {
            Row = row;
            Col = col;
        }
    }

    public enum Status { Ok, Invalid, OffMap, OnWall, TooLarge, OutOfMemory, BadIndex, BadFile, Io, Stopped, Fault }

    public sealed class FewestException : Exception
    {
        public readonly Status Status;

        internal FewestException(Status status, string message) : base(message) => Status = status;
    }

    /// <summary>The options of a map, or those of a question.</summary>
    public sealed class Options : Owned
    {
        public static Options Create()
        {
            Check(fewest_options_new(out Options options));
            return options;
        }

        public Options Set(string name, double number) => Done(fewest_options_set_number(this, Utf8(name), number));

        public Options Set(string name, string text) => Done(fewest_options_set_text(this, Utf8(name), Utf8(text)));

        public Options Set(string name, bool isOn) => Done(fewest_options_set_switch(this, Utf8(name), isOn));

        /// <summary>No options; stands for NULL.</summary>
        internal static readonly Options None = new Options();

        Options() { }

        Options Done(Status status)
        {
            Check(status);
            return this;
        }

        protected override void Free() => fewest_options_free(handle);

        [DllImport(Library)] static extern Status fewest_options_new(out Options options);
        [DllImport(Library)] static extern Status fewest_options_set_number(Options options, byte[] name, double number);
        [DllImport(Library)] static extern Status fewest_options_set_text(Options options, byte[] name, byte[] text);
        [DllImport(Library)] static extern Status fewest_options_set_switch(Options options, byte[] name, [MarshalAs(UnmanagedType.I1)] bool isOn);
        [DllImport(Library)] static extern void fewest_options_free(IntPtr options);
    }

    public sealed class Map : Owned
    {
        /// <summary>Walls are float.PositiveInfinity.</summary>
        public static Map FromCosts(float[,] costs, Options options = null)
        {
            var rows = (UIntPtr)costs.GetLength(0);
            var cols = (UIntPtr)costs.GetLength(1);
            Check(fewest_map_from_floats(rows, cols, costs, (UIntPtr)costs.Length, options ?? Options.None, out Map map));
            return map;
        }

        public static Map Read(string file, Options options = null)
        {
            Check(fewest_map_read(Utf8(file), options ?? Options.None, out Map map));
            return map;
        }

        /// <summary>The cells of a best path, or null.</summary>
        public Cell[] Path(Cell start, Cell goal, Options options = null)
        {
            Check(fewest_map_path(this, start, goal, options ?? Options.None, out IntPtr path));
            if (path == IntPtr.Zero)
            {
                return null;
            }
            try
            {
                Check(fewest_path_cells(path, null, UIntPtr.Zero, out UIntPtr count));
                var cells = new Cell[(int)count];
                Check(fewest_path_cells(path, cells, count, out count));
                return cells;
            }
            finally
            {
                fewest_path_free(path);
            }
        }

        /// <summary>Infinite if there is no path.</summary>
        public double Distance(Cell start, Cell goal, Options options = null)
        {
            Check(fewest_map_distance(this, start, goal, options ?? Options.None, out double distance));
            return distance;
        }

        public Field Field(Cell[] sources, Options options = null)
        {
            Check(fewest_map_field(this, sources, (UIntPtr)sources.Length, options ?? Options.None, out Field field));
            return field;
        }

        public void Set(Cell cell, double cost) => Check(fewest_map_set(this, cell, cost));

        /// <summary>Adds a portal, which leads one way, or changes its cost.</summary>
        public void SetPortal(Cell from, Cell to, double cost = 0) => Check(fewest_map_set_portal(this, from, to, ref cost));

        Map() { }

        protected override void Free() => fewest_map_free(handle);

        [DllImport(Library)] static extern Status fewest_map_from_floats(UIntPtr rows, UIntPtr cols, float[,] costs, UIntPtr count, Options options, out Map map);
        [DllImport(Library)] static extern Status fewest_map_read(byte[] file, Options options, out Map map);
        [DllImport(Library)] static extern Status fewest_map_path(Map map, Cell start, Cell goal, Options options, out IntPtr path);
        [DllImport(Library)] static extern Status fewest_map_distance(Map map, Cell start, Cell goal, Options options, out double distance);
        [DllImport(Library)] static extern Status fewest_map_field(Map map, Cell[] sources, UIntPtr count, Options options, out Field field);
        [DllImport(Library)] static extern Status fewest_map_set(Map map, Cell cell, double cost);
        [DllImport(Library)] static extern Status fewest_map_set_portal(Map map, Cell from, Cell to, ref double cost);
        [DllImport(Library)] static extern void fewest_map_free(IntPtr map);
        [DllImport(Library)] static extern Status fewest_path_cells(IntPtr path, [Out] Cell[] cells, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] static extern void fewest_path_free(IntPtr path);
    }

    public sealed class Field : Owned
    {
        /// <summary>Moves each cell one step toward its nearest source.</summary>
        public void NextSteps(Cell[] crowd) => Check(fewest_field_next_steps(this, crowd, (UIntPtr)crowd.Length));

        public void Repair(Map map) => Check(fewest_field_repair(this, map));

        Field() { }

        protected override void Free() => fewest_field_free(handle);

        [DllImport(Library)] static extern Status fewest_field_next_steps(Field field, [In, Out] Cell[] cells, UIntPtr count);
        [DllImport(Library)] static extern Status fewest_field_repair(Field field, Map map);
        [DllImport(Library)] static extern void fewest_field_free(IntPtr field);
    }

    /// <summary>A handle that is freed by Dispose, or by the collector.</summary>
    public abstract class Owned : SafeHandle
    {
        protected const string Library = "fewest_c";

        internal Owned() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Free();

        protected override bool ReleaseHandle()
        {
            Free();
            return true;
        }

        internal static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

        internal static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw new FewestException(status, Marshal.PtrToStringUTF8(fewest_message()));
            }
        }

        [DllImport(Library)] static extern IntPtr fewest_message();
    }
}
